#include "offline/read/nextflow/trace_file.h"

#include <algorithm>

#include "offline/read/nextflow/row_reader.h"
#include "shared/platform/text.h"

namespace extrae::readers::nextflow {
namespace {

bool has_column(const Heading& heading, std::string_view name) {
  return std::ranges::count(heading.columns, name, &Column::name) > 0;
}

void require_times(const Heading& heading, const std::string& path) {
  const auto count = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count_if(names, [&](std::string_view name) { return has_column(heading, name); });
  };
  const auto moments = count({"submit", "start", "complete"});
  const auto lengths = count({"duration", "realtime"});
  if (moments > 0 && (lengths > 0 || (moments > 1 && has_column(heading, "complete")))) return;
  throw io::Error(path + " is a Nextflow trace file that does not say when its tasks ran; " +
                  "add submit, start and complete to trace.fields in nextflow.config");
}

}  // namespace

bool is_trace_file(std::string_view text) { return find_heading(text).has_value(); }

void read_trace_file(std::string_view text, Run& run, io::Findings& findings) {
  const std::optional<Heading> heading = find_heading(text);
  if (!heading) throw io::Error(run.path + " has no line that names Nextflow's columns");
  require_times(*heading, run.path);
  run.has_start_column = has_column(*heading, "start");
  const std::string blanks = heading->separator + " \t\"";
  RowReader rows(*heading);
  Flaws flaws;
  size_t number = heading->line_number + 1;
  for (std::string_view rest = heading->body; !rest.empty();) {
    const char* const start = rest.data();
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (line.find_first_not_of(blanks) == std::string_view::npos || line == heading->line) {
      platform::take_item(rest, '\n');
    } else if (const std::vector<std::string> values = rows.take_row(rest); !values.empty()) {
      store(heading->columns, values, number, add_task(run), flaws);
    } else {
      flaws.add_line(number);
    }
    number += std::count(start, rest.data(), '\n');
  }
  flaws.report(run.path, findings);
}

}  // namespace extrae::readers::nextflow
