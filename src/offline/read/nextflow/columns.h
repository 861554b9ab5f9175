// Nextflow's fields: what their values look like, and where in a task they go.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "offline/read/nextflow/run.h"

namespace extrae::readers::nextflow {

enum class Kind : uint8_t {
  kWord,
  kText,
  kLines,
  kHash,
  kStatus,
  kInteger,
  kMoment,
  kTime,
  kBytes,
  kPercent
};

inline constexpr uint8_t kUnused = UINT8_MAX;

struct Column {
  std::string_view name;  // empty if the field is unknown
  Kind kind = Kind::kText;
  uint8_t slot = kUnused;  // a Text or a Number, by kind
  bool is_usage = false;   // measured by the task's wrapper, together with the script's time
};

Column column_named(std::string_view name);

bool is_missing(const Column& column, std::string_view value);
bool fits(const Column& column, std::string_view value);

// Counts what could not be read, and keeps the first example of each sort.
class Flaws {
 public:
  void add_value(size_t line, const Column& column, std::string_view value);
  void add_line(size_t line);
  void report(const std::string& path, io::Findings& findings) const;

 private:
  uint64_t values_ = 0;
  uint64_t lines_ = 0;
  std::string first_value_;
  size_t first_line_ = 0;
};

// A missing value leaves the task's field as it is.
void store(std::span<const Column> columns, std::span<const std::string> values, size_t line, io::Zone& zone,
           Task& task, Flaws& flaws);

// The line of a trace file that names its columns, which also gives away the separator.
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
