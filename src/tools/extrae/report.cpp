#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>

#include "offline/analyse/filter/filtered_trace.h"
#include "offline/analyse/tables/report.h"
#include "offline/open/inputs.h"
#include "tools/extrae/merge_settings.h"
#include "tools/extrae/messages.h"
#include "tools/extrae/progress_bar.h"
#include "tools/extrae/verbs.h"

namespace extrae::cli {
namespace {

constexpr size_t kRowsOnATerminal = 50;
constexpr size_t kSummaryWidth = 100;

std::vector<report::Table> tables_of_stretch(model::Trace& trace, const std::vector<std::string>& names,
                                             const filter::Choice& choice, report::Options options,
                                             io::Findings& findings) {
  const model::Header& header = trace.header();
  if (header.is_profile)
    throw UsageError("cannot follow --from, --to or --last: a profile keeps totals and no timeline");
  require_times(header, "follow --from, --to or --last");
  if (filter::window_of(choice.times, filter::extent_of(header)).is_whole())
    return report::make_tables(trace, names, findings, options);
  filter::FilteredTrace cut(trace, choice, findings);
  const report::Stretch stretch{cut.window(), cut};
  options.stretch = &stretch;
  std::vector<report::Table> tables = report::make_tables(trace, names, findings, options);
  for (report::Table& table : tables) {
    table.notes.insert(
        table.notes.begin(),
        fmt::format("This is from {} to {} of the trace's {}.", filter::in_seconds(stretch.window.from),
                    filter::in_seconds(stretch.window.to), filter::in_seconds(header.duration)));
  }
  return tables;
}

std::vector<report::Table> read_tables(const std::vector<std::string>& inputs, const ReportRequest& request,
                                       io::Findings& findings) {
  std::vector<std::string> names;
  for (const std::string& name : request.tables) {
    if (std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  if (names.empty()) names.emplace_back(request.by ? "regions" : "summary");
  if (request.by && std::ranges::count(names, "regions") == 0)
    throw UsageError("--by splits the table regions; add --table regions");
  const filter::Choice choice{.times = filter::parse_times(request.times), .is_for_totals = true};
  ProgressBar progress;
  Conversion conversion;
  apply_merge_settings(*read_quiet_settings(), conversion);
  conversion.input.merge.overrides.shapes = request.shapes;
  raw::WindowRequest window{
      [&](const model::Header& whole) { return window_of(choice.times, filter::extent_of(whole)); }};
  // Which values the table of events lists, and in which order, depends on the whole trace.
  if (!choice.times.empty() && std::ranges::count(names, "events") == 0) conversion.input.window = &window;
  const std::unique_ptr<model::Input> input =
      readers::open_input(inputs, conversion.input, progress, findings);
  progress.name_replays("adding up");
  model::Trace& trace = input->trace({});
  if (request.by && trace.header().is_profile)
    throw UsageError("cannot follow --by: a profile keeps totals and no attributes");
  const report::Options options{.slow_calls = request.calls.value_or(report::kSlowCalls),
                                .by = request.by,
                                .has_plain_numbers = request.format != "text"};
  return !choice.times.empty() ? tables_of_stretch(trace, names, choice, options, findings)
                               : report::make_tables(trace, names, findings, options);
}

size_t text_width(const ReportRequest& request) {
  winsize size{};
  if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
  return request.tables.empty() && !request.by ? kSummaryWidth : SIZE_MAX;
}

// On one screen, what the summary says need not be said again.
void drop_shown_findings(const std::vector<report::Table>& tables, io::Findings& findings) {
  findings.drop_if([&](const io::Finding& finding) {
    return std::ranges::any_of(tables, [&](const report::Table& table) {
      const auto part = std::ranges::find(table.parts, "findings", &report::Table::name);
      return part != table.parts.end() && std::ranges::any_of(part->rows, [&](const auto& row) {
               return row.back() == report::Cell(finding.text);
             });
    });
  });
}

}  // namespace

void require_times(const model::Header& header, const std::string& job) {
  if (header.has_times) return;
  throw io::Error(
      "cannot " + job +
      ": the file does not say when its tasks ran; add submit, start and complete to trace.fields "
      "in nextflow.config. `extrae report` gives the tables that need no times");
}

int print_report(const std::vector<std::string>& inputs, const ReportRequest& request,
                 io::Findings& findings) {
  std::vector<report::Table> tables;
  try {
    tables = read_tables(inputs, request, findings);
  } catch (const filter::Refusal& refusal) {
    throw UsageError(refusal.what());
  }
  const bool is_on_screen = request.format == "text" && isatty(STDOUT_FILENO) != 0;
  const size_t limit = request.limit.value_or(is_on_screen ? kRowsOnATerminal : 0);
  for (report::Table& table : tables) {
    if (const size_t dropped = limit > 0 ? report::keep_rows(table, limit) : 0)
      table.notes.push_back("Left out " + io::counted(dropped, "row") + "; --limit 0 prints them all.");
  }
  print_tables(tables, request.format, text_width(request));
  if (request.format == "csv") {
    for (const report::Table& table : tables) {
      for (const std::string& note : table.notes) findings.note(table.name + ": " + note);
    }
  }
  if (is_on_screen && isatty(STDERR_FILENO) != 0) drop_shown_findings(tables, findings);
  return kDone;
}

}  // namespace extrae::cli
