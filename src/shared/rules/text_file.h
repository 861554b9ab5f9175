// A small text file as editors save it: UTF-8 or UTF-16, with any line ends, and with `#` comments.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/platform/fixed_text.h"
#include "shared/platform/text.h"
#include "shared/rules/arena.h"

namespace extrae::rules {

using platform::trimmed;

// Removes and returns what precedes the first separator that has no backslash before it, trimmed.
std::string_view take_until(std::string_view& text, char separator);

class TextFile {
 public:
  TextFile(const char* path, Arena& arena);

  // Moves to the next line that has more than a comment. False at the end, and after a failure.
  bool next_line();
  void rewind();
  // Both are trimmed, and their only blank is the space.
  std::string_view line() const { return line_; }
  std::string_view comment() const { return comment_; }

  // Keeps the first problem, with the current line's number.
  void fail(platform::TextParts problem);
  bool has_failed() const { return !problem_.empty(); }
  std::string_view problem() const { return problem_; }

 private:
  const char* path_;
  platform::FixedText<512> problem_;
  std::string_view text_;
  std::string_view rest_;
  std::string_view line_;
  std::string_view comment_;
  uint64_t number_ = 0;
};

}  // namespace extrae::rules
