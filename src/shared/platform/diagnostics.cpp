#include "shared/platform/diagnostics.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <clocale>
#include <cstring>
#include <span>

#include "shared/platform/host_guard.h"

namespace extrae::platform {

// From glibc 2.32 on. It takes no lock.
[[gnu::weak, gnu::visibility("default")]] const char* find_description(int error) noexcept
    __asm__("strerrordesc_np");

namespace {

// Once this is full, we have said enough.
constinit std::array<std::atomic<uint64_t>, 64> topics_told{};

bool is_first_mention(uint64_t topic) {
  for (auto& told : topics_told) {
    uint64_t known = 0;
    if (told.compare_exchange_strong(known, topic, std::memory_order_relaxed)) return true;
    if (known == topic) return false;
  }
  return false;
}

constexpr uint64_t kNoFile = 1;
constinit std::atomic<uint64_t> error_file_at_load{0};  // orders nothing else

// A descriptor that closes on exec was opened by this program, and so is not what it was started with.
uint64_t error_file() {
  struct stat status{};
  if (fcntl(STDERR_FILENO, F_GETFD) != 0 || fstat(STDERR_FILENO, &status) != 0) return kNoFile;
  const uint64_t access = fcntl(STDERR_FILENO, F_GETFL) & O_ACCMODE;
  return (status.st_ino * 0x9E3779B97F4A7C15U + status.st_dev) << 3 | 4 | access;
}

// A JVM that starts with its standard streams closed fills their numbers with files that it only reads, and
// then with the program's. It loads us later.
bool has_reused_standard_output() { return (fcntl(STDOUT_FILENO, F_GETFL) & O_ACCMODE) == O_RDONLY; }

[[gnu::constructor(101)]] void remember_standard_error() {
  const QuietSection quiet;
  uint64_t unknown = 0;
  error_file_at_load.compare_exchange_strong(unknown, has_reused_standard_output() ? kNoFile : error_file());
}

void write_pieces(std::span<const iovec> pieces) {
  const HostGuard guard;
  if (has_standard_error() && writev(STDERR_FILENO, pieces.data(), static_cast<int>(pieces.size())) < 0)
    withdraw_signal_for(errno);
}

bool is_control(unsigned char character) { return character < ' ' || character == '\x7F'; }

// A control character in a user's path or setting becomes a blank, so that it cannot steer a terminal.
void write_line(TextParts parts) {
  std::array<iovec, 32> pieces{};
  size_t count = 0;
  const auto add = [&](std::string_view text) {
    pieces[count++] = {.iov_base = const_cast<char*>(text.data()), .iov_len = text.size()};
  };
  add("extrae: ");
  for (std::string_view part : parts) {
    while (!part.empty() && count + 2 < pieces.size()) {
      const size_t plain = std::ranges::find_if(part, is_control) - part.begin();
      add({part.data(), plain});
      if (plain < part.size()) add(" ");
      part.remove_prefix(std::min(plain + 1, part.size()));
    }
  }
  add("\n");
  write_pieces({pieces.data(), count});
}

}  // namespace

bool has_standard_error() {
  remember_standard_error();  // another library's constructor may have called us before ours ran
  const uint64_t file = error_file();
  return file != kNoFile && file == error_file_at_load;
}

void relay(std::string_view lines) {
  const iovec whole{.iov_base = const_cast<char*>(lines.data()), .iov_len = lines.size()};
  if (!lines.empty()) write_pieces({&whole, 1});
}

// strerror may load a translation, which allocates. Asking for the C locale does not.
const char* describe_error(int error) {
  const char* text = find_description != nullptr ? find_description(error)
                                                 : strerror_l(error, newlocale(LC_ALL_MASK, "C", nullptr));
  return text != nullptr ? text : "unknown error";
}

void warn(TextParts parts) {
  uint64_t topic = 1;
  for (const std::string_view part : parts) {
    for (const char character : part) topic = topic * 131 + static_cast<unsigned char>(character);
  }
  if (is_first_mention(topic)) write_line(parts);
}

void warn_of_error(std::string_view action, std::string_view path, int error, std::string_view consequence) {
  if (is_first_mention(static_cast<uint64_t>(error))) {
    write_line({action, " ", path, ": ", describe_error(error), "; ", consequence});
  }
}

}  // namespace extrae::platform
