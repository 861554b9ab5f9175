#include "shared/rules/text_file.h"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "shared/platform/diagnostics.h"
#include "shared/platform/unicode.h"

namespace extrae::rules {
namespace {

// Leaves only spaces as blanks, and drops what cannot be seen. The result is no longer than the text.
std::string_view normalised(std::string_view text, char* result) {
  constexpr auto kChanges = std::to_array<std::array<std::string_view, 2>>(
      {{"\t", " "}, {"\u00A0", " "}, {"\uFEFF", ""}, {"\u200B", ""}, {"\x1A", ""}});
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

}  // namespace

std::string_view take_until(std::string_view& text, char separator) {
  size_t size = 0;
  while (size < text.size() && text[size] != separator) size += text[size] == '\\' ? 2 : 1;
  const std::string_view taken(text.data(), std::min(size, text.size()));
  text.remove_prefix(std::min(size + 1, text.size()));
  return trimmed(taken);
}

TextFile::TextFile(const char* path, Arena& arena) : path_(path) {
  constexpr size_t kMostBytes = size_t{64} * 1024 * 1024;  // untouched pages cost nothing
  // It calls the kernel directly, since a module may be tracing open and read.
  const auto file = syscall(SYS_openat, AT_FDCWD, path_, O_RDONLY | O_CLOEXEC);
  auto* bytes = static_cast<char*>(file >= 0 ? arena.allocate(kMostBytes) : nullptr);
  size_t size = 0;
  ssize_t count = -1;
  while (bytes != nullptr && (count = syscall(SYS_read, file, bytes + size, kMostBytes - size)) > 0)
    size += count;
  auto* room = static_cast<char*>(count == 0 ? arena.allocate(2 * size + 1) : nullptr);
  if (room == nullptr) fail({platform::describe_error(errno)});
  if (size == kMostBytes) fail({"it is larger than 64 MiB"});
  if (file >= 0) syscall(SYS_close, file);
  if (!has_failed()) text_ = normalised(platform::decode_file({bytes, size}, room), room);
  rewind();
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
  if (!platform::is_utf8(line_)) fail({"the line is neither UTF-8 nor UTF-16; save the file as UTF-8"});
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
