#include "tools/extrae/top/top_view.h"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/writers.h"
#include "shared/platform/text.h"

namespace extrae::cli {
namespace {

std::string time_of_day(uint64_t wall_ns) {
  return fmt::format("{:%T}", fmt::localtime(static_cast<std::time_t>(wall_ns / 1'000'000'000)));
}

template <typename Item>
std::string first_few(const std::set<Item>& items, size_t most) {
  const auto end = std::next(items.begin(), static_cast<ptrdiff_t>(std::min(most, items.size())));
  return fmt::format("{}{}", fmt::join(items.begin(), end, ", "), end != items.end() ? ", ..." : "");
}

// A process that called exec has several files.
std::string describe_processes(const raw::Run& files) {
  std::set<uint64_t> processes;
  std::set<std::string> programs;
  std::set<uint32_t> ids;
  for (const raw::RawFile& file : files) {
    processes.insert(file.process_key);
    programs.insert(file.program);
    ids.insert(file.pid);
  }
  if (processes.size() <= 1) return files.empty() ? "No process" : raw::describe_process(files.back());
  return fmt::format("{} processes of {} ({})", processes.size(), first_few(programs, 3), first_few(ids, 4));
}

std::string title_of(const FollowedRun::State& state) {
  const report::RecentStretch& stretch = state.stretch;
  const std::string who = describe_processes(state.processes);
  if (stretch.to <= stretch.from) return fmt::format("{}: counting from {}", who, time_of_day(stretch.to));
  return fmt::format("{}: the last {}, until {}", who, report::human_time(stretch.to - stretch.from),
                     time_of_day(stretch.to));
}

// The most important first.
std::vector<std::string> notes_on(const FollowedRun::State& state) {
  std::vector<std::string> notes;
  if (state.stretch.lacks_calls) {
    notes.push_back(std::string(state.could_not_keep_up ? "Could not keep up with the program."
                                                        : "Some records are missing.") +
                    " Rates and shares are at least these, and the times are of the calls that were read.");
  }
  if (state.is_at_size_limit) notes.emplace_back("A process has stopped recording at its file-size limit.");
  if (state.open_known_since != 0 && !state.stretch.lacks_calls)
    notes.push_back("Calls that began before " + time_of_day(state.open_known_since) + " may be missing.");
  return notes;
}

void leave_out_rows(report::Table& table, size_t most) {
  if (const size_t dropped = report::keep_rows(table, most))
    table.notes.push_back("Left out " + io::counted(dropped, "row") + ".");
}

std::vector<std::string> lines_of(const report::Table& table, size_t width, size_t narrowest_name) {
  const std::string text = report::as_text({&table, 1}, width, narrowest_name);
  std::vector<std::string> lines;
  for (std::string_view rest = text; !rest.empty();) lines.emplace_back(platform::take_item(rest, '\n'));
  return lines;
}

void drop_column(report::Table& table, std::string_view name) {
  const auto index = std::ranges::find(table.columns, name, &report::Column::name) - table.columns.begin();
  for (std::vector<report::Cell>& row : table.rows) row[index] = {};
}

// The first columns give way to long names, and the others only to a name's least width.
std::vector<std::string> fitted_lines(report::Table table, size_t width, std::string_view kept_column) {
  constexpr auto kLeastNeeded = std::to_array<std::pair<std::string_view, size_t>>({{"calls", 28},
                                                                                    {"p90_ns", 28},
                                                                                    {"open", 14},
                                                                                    {"p50_ns", 14},
                                                                                    {"kind", 14},
                                                                                    {"max_ns", 14},
                                                                                    {"p99_ns", 14},
                                                                                    {"oldest_ns", 14}});
  for (const auto& [column, narrowest_name] : kLeastNeeded) {
    std::vector<std::string> lines = lines_of(table, width, narrowest_name);
    if (lines.size() < 2 || lines[1].size() <= width) return lines;
    if (column != kept_column) drop_column(table, column);
  }
  return lines_of(table, width, 8);
}

// Notes are our own words, in ASCII.
void add_wrapped(std::string_view note, size_t width, std::vector<std::string>& lines) {
  lines.emplace_back();
  while (!note.empty()) {
    const std::string_view word = platform::take_item(note, ' ');
    if (!lines.back().empty() && lines.back().size() + 1 + word.size() > width) lines.emplace_back();
    lines.back().append(lines.back().empty() ? "" : " ").append(word);
  }
}

std::string keys_line(const report::RecentOrder& chosen) {
  std::string line = fmt::format("By {}. Keys: q quit", chosen.name);
  for (const report::RecentOrder& order : report::kRecentOrders)
    line += fmt::format(", {} {}", order.key, order.name);
  return line;
}

}  // namespace

report::Table top_table(const FollowedRun::State& state, const TopView& view) {
  report::Table table = report::recent_table(state.stretch, view.order, view.is_for_people);
  table.title = title_of(state);
  const std::vector<std::string> notes = notes_on(state);
  table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
  if (view.is_for_people && !table.rows.empty())
    table.notes.emplace_back("A share of 100% is one thread, or one span, in the region all the time.");
  if (view.limit > 0) leave_out_rows(table, view.limit);
  return table;
}

std::vector<std::string> top_screen(const FollowedRun::State& state, const TopView& view,
                                    Terminal::Size size) {
  report::Table table = top_table(state, {view.order});
  std::vector<std::string> foot;
  for (const std::string& note : std::exchange(table.notes, {})) add_wrapped(note, size.columns, foot);
  foot.push_back(keys_line(view.order).substr(0, size.columns));
  foot.resize(std::min(foot.size(), size.lines / 2));

  // The title and the headings come first, and a note of the rows that were left out takes a line.
  const size_t room = size.lines - std::min(size.lines, foot.size() + 2);
  const size_t wanted = view.limit > 0 ? view.limit : SIZE_MAX;
  if (table.rows.size() > std::min(room, wanted))
    leave_out_rows(table, std::min(wanted, std::max<size_t>(room, 2) - 1));
  std::vector<std::string> lines = fitted_lines(std::move(table), size.columns, view.order.column);
  lines.resize(size.lines - foot.size());
  lines.insert(lines.end(), foot.begin(), foot.end());
  for (std::string& line : lines) line = report::within_width(line, size.columns);
  return lines;
}

}  // namespace extrae::cli
