#include "platform/diagnostics.h"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "platform/host_guard.h"

namespace extrae::platform {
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
  const HostGuard guard;
  if (writev(STDERR_FILENO, pieces.data(), static_cast<int>(count)) < 0) withdraw_signal_for(errno);
}

}  // namespace

// strerror may load a translation, which allocates.
const char* describe_error(int error) {
  const char* text = strerrordesc_np(error);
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
