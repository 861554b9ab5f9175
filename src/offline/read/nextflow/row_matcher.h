// Finds the values of a trace file's rows. The engine quotes nothing, so a value may hold the separator or
// line breaks; each of its possible ends is tried in turn, and the forms of the other columns tell which is
// right.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "offline/read/nextflow/heading.h"

namespace extrae::readers::nextflow {

inline constexpr size_t kNowhere = std::string_view::npos;

// Positions are in the heading's body. Throws io::Error if the tries take far longer than reading would.
class RowMatcher {
 public:
  RowMatcher(const Heading& heading, const std::string& path);

  // Where the row that begins at `at` ends, or kNowhere. Unless `is_strict`, each value is one piece of any
  // form.
  size_t match(size_t at, bool is_strict);
  const std::vector<std::string>& values() const { return values_; }

  // Whether the line is a row, sound or not, rather than more of a value with line breaks.
  bool begins_row(size_t at);

 private:
  bool ends_line(size_t at) const { return at == text_.size() || text_[at] == '\n'; }
  bool separates(size_t at) const { return text_.substr(at).starts_with(separator_); }
  void spend(size_t effort);
  size_t piece_end(size_t at);
  bool may_hold_separator(const Column& column) const;
  bool is_whole_name(size_t at, size_t end) const;

  // Each takes a column and all those after it, and gives the end of the row.
  size_t match_from(size_t column, size_t at);
  size_t match_value(size_t column, size_t at, size_t end);
  size_t match_quoted(size_t column, size_t at);
  size_t match_text(size_t column, size_t at);
  size_t match_quantity(size_t column, size_t at);
  size_t match_rest(size_t column, size_t end);

  const std::vector<Column>& columns_;
  std::string_view separator_;
  std::string_view text_;
  const std::string& path_;
  std::vector<std::string> values_;
  size_t effort_left_;
  size_t leading_columns_ = 0;  // before the first with line breaks; 0 if all of them take any text
  bool is_strict_ = true;
};

}  // namespace extrae::readers::nextflow
