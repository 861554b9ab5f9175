#include "offline/read/nextflow/trace_file.h"

#include <algorithm>

#include "offline/read/nextflow/row_matcher.h"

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
  const std::string_view body = heading->body;
  const std::string blanks = heading->separator + " \t\"";
  const bool ends_in_lines = heading->columns.back().kind == Kind::kLines;
  RowMatcher matcher(*heading, run.path);
  Flaws flaws;
  for (size_t at = 0, number = heading->line_number + 1; at < body.size();) {
    size_t end = std::min(body.find('\n', at), body.size());
    const std::string_view line = body.substr(at, end - at);
    if (line.find_first_not_of(blanks) != kNowhere && line != heading->line) {
      size_t row_end = matcher.match(at, true);
      const bool continues = ends_in_lines && !run.tasks.empty() && !matcher.begins_row(at);
      if (row_end == kNowhere && !continues) row_end = matcher.match(at, false);
      if (row_end != kNowhere) {
        store(heading->columns, matcher.values(), number, add_task(run), flaws);
        end = row_end;
      } else if (!continues) {
        flaws.add_line(number);
      }
    }
    number += 1 + std::ranges::count(body.substr(at, end - at), '\n');
    at = end + 1;
  }
  flaws.report(run.path, findings);
}

}  // namespace extrae::readers::nextflow
