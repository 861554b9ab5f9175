#include "shared/rules/text_file.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "shared/platform/diagnostics.h"

namespace extrae::rules {
namespace {

// Leaves only spaces as blanks, and only '\n' as a line end. The result is no longer than the text.
std::string_view normalised(std::string_view text, char* result) {
  constexpr auto kChanges = std::to_array<std::array<std::string_view, 2>>({{"\r\n", "\n"},
                                                                            {"\r", "\n"},
                                                                            {"\t", " "},
                                                                            {"\xC2\xA0", " "},
                                                                            {"\xEF\xBB\xBF", ""},
                                                                            {"\xE2\x80\x8B", ""},
                                                                            {"\x1A", ""}});
  char* end = result;
  while (!text.empty()) {
    const auto* change =
        std::ranges::find_if(kChanges, [&](const auto& pair) { return text.starts_with(pair[0]); });
    const bool changes = change != kChanges.end();
    end = std::ranges::copy(changes ? (*change)[1] : std::string_view(text.data(), 1), end).out;
    text.remove_prefix(changes ? (*change)[0].size() : 1);
  }
  return {result, end};
}

char* put_utf8(uint32_t code, char* out) {
  constexpr std::array<uint32_t, 3> kLimits{0x80, 0x800, 0x10000};
  constexpr std::array<uint32_t, 4> kLeads{0, 0xC0, 0xE0, 0xF0};
  auto tail = static_cast<size_t>(std::ranges::upper_bound(kLimits, code) - kLimits.begin());
  *out++ = static_cast<char>(kLeads[tail] | code >> 6 * tail);
  while (tail-- > 0) *out++ = static_cast<char>(0x80 | (code >> 6 * tail & 0x3F));
  return out;
}

}  // namespace

std::string_view take_until(std::string_view& text, char separator) {
  size_t size = 0;
  while (size < text.size() && text[size] != separator) size += text[size] == '\\' ? 2 : 1;
  const std::string_view taken(text.data(), std::min(size, text.size()));
  text.remove_prefix(std::min(size + 1, text.size()));
  return trimmed(taken);
}

TextFile::TextFile(const char* path, Arena& arena) : path_(path) {
  std::string_view bytes = read(arena);
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) bytes = from_utf16(bytes, arena);
  if (bytes.find('\0') != std::string_view::npos) fail({"it is not text; save it as UTF-8"});
  if (char* room = arena.copy(bytes)) text_ = normalised(bytes, room);
  rewind();
}

// It calls the kernel directly, since a module may be tracing open and read.
std::string_view TextFile::read(Arena& arena) {
  constexpr size_t kMostBytes = size_t{64} * 1024 * 1024;  // untouched pages cost nothing
  const auto file = syscall(SYS_openat, AT_FDCWD, path_, O_RDONLY | O_CLOEXEC);
  auto* bytes = static_cast<char*>(file >= 0 ? arena.allocate(kMostBytes) : nullptr);
  size_t size = 0;
  ssize_t count = -1;
  while (bytes != nullptr && (count = syscall(SYS_read, file, bytes + size, kMostBytes - size)) > 0)
    size += count;
  if (count < 0) fail({platform::describe_error(errno)});
  if (size == kMostBytes) fail({"it is larger than 64 MiB"});
  if (file >= 0) syscall(SYS_close, file);
  return {bytes, has_failed() ? 0 : size};
}

// Not through iconv, which loads a library: the runtime reads with its lock held.
std::string_view TextFile::from_utf16(std::string_view bytes, Arena& arena) {
  auto* const text = static_cast<char*>(arena.allocate(2 * bytes.size()));
  const size_t high = bytes.starts_with("\xFE") ? 0 : 1;
  const auto unit_at = [&](size_t place) -> uint32_t {
    return static_cast<unsigned char>(bytes[place + high]) << 8 |
           static_cast<unsigned char>(bytes[place + 1 - high]);
  };
  char* end = text;
  size_t place = 2;
  for (; text != nullptr && place + 2 <= bytes.size(); place += 2) {
    uint32_t code = unit_at(place);
    if (code >= 0xD800 && code < 0xE000) {
      if (code >= 0xDC00 || place + 4 > bytes.size() || unit_at(place + 2) >> 10 != 0xDC00 >> 10) break;
      place += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(place) & 0x3FF));
    }
    end = put_utf8(code, end);
  }
  if (place != bytes.size()) fail({"its UTF-16 cannot be read; save it as UTF-8"});
  return {text, end};
}

void TextFile::rewind() {
  rest_ = text_;
  number_ = 0;
}

bool TextFile::next_line() {
  for (line_ = {}; line_.empty() && !rest_.empty(); ++number_) {
    std::string_view whole = platform::take_item(rest_, '\n');
    line_ = take_until(whole, '#');
    comment_ = trimmed(whole);
  }
  if (std::ranges::any_of(line_, [](unsigned char letter) { return letter < ' '; }))
    fail({"the line has a control character, such as a terminal's colour code"});
  return !line_.empty() && !has_failed();
}

void TextFile::fail(platform::TextParts problem) {
  if (has_failed()) return;
  problem_.append({path_});
  if (number_ > 0) problem_.append({":", platform::decimal(number_)});
  problem_.append({": "});
  problem_.append(problem);
}

}  // namespace extrae::rules
