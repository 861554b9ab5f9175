// The line of a trace file that names its columns, which also gives away the separator.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "offline/read/nextflow/columns.h"

namespace extrae::readers::nextflow {

struct Heading {
  std::string separator;
  std::vector<Column> columns;
  size_t known = 0;  // how many are Nextflow's
  std::string_view line;
  std::string_view body;  // the text after the line
  size_t line_number = 0;
};

std::optional<Heading> find_heading(std::string_view text);

}  // namespace extrae::readers::nextflow
