// Finds the values of a trace file's rows. The engine quotes nothing, so a name or another text may hold the
// separator, and a script also line breaks. A name ends at its closing parenthesis, and one other column
// takes whatever is still too much.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "offline/read/nextflow/heading.h"

namespace extrae::readers::nextflow {

class RowReader {
 public:
  explicit RowReader(const Heading& heading);

  // Removes the first row from `text`. Gives a value for each column, or none if it cannot be matched.
  std::vector<std::string> take_row(std::string_view& text);

 private:
  size_t index_of(std::string_view name) const;
  void take_line(std::string_view& text, bool continues_value);
  bool lacks_lines() const;
  bool begins_row(std::string_view text) const;
  void join(size_t first, size_t last);
  void join_name();

  const std::vector<Column>& columns_;
  std::string_view separator_;
  size_t open_column_;                    // takes the pieces that are too many
  std::vector<std::string_view> pieces_;  // of the row, between its separators
};

}  // namespace extrae::readers::nextflow
