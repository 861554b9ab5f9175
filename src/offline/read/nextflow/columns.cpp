#include "offline/read/nextflow/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "offline/io/text.h"
#include "offline/read/nextflow/values.h"

namespace extrae::readers::nextflow {
namespace {

constexpr bool kUsage = true;

// Unused fields are listed too, since their forms tell where the others are in a line.
constexpr auto kColumns = std::to_array<Column>({
    {"task_id", Kind::kInteger, kId},
    {"hash", Kind::kHash, kHash},
    {"native_id", Kind::kWord},
    {"process", Kind::kWord, kProcess},
    {"tag", Kind::kText, kTag},
    {"name", Kind::kText, kName},
    {"status", Kind::kStatus, 0},
    {"exit", Kind::kInteger, kExit},
    {"attempt", Kind::kInteger, kAttempt},
    {"submit", Kind::kMoment, kSubmit},
    {"start", Kind::kMoment, kStart},
    {"complete", Kind::kMoment, kComplete},
    {"seen", Kind::kMoment, kSeen},
    {"duration", Kind::kTime, kDuration},
    {"realtime", Kind::kTime, kRealtime},
    {"time", Kind::kTime},
    {"%cpu", Kind::kPercent, kCpuUse, kUsage},
    {"%mem", Kind::kPercent, kUnused, kUsage},
    {"cpus", Kind::kInteger, kCpus},
    {"memory", Kind::kBytes, kMemory},
    {"disk", Kind::kBytes},
    {"rss", Kind::kBytes, kRss, kUsage},
    {"vmem", Kind::kBytes, kVmem, kUsage},
    {"peak_rss", Kind::kBytes, kPeakRss, kUsage},
    {"peak_vmem", Kind::kBytes, kPeakVmem, kUsage},
    {"rchar", Kind::kBytes, kCharsRead, kUsage},
    {"wchar", Kind::kBytes, kCharsWritten, kUsage},
    {"read_bytes", Kind::kBytes, kBytesRead, kUsage},
    {"write_bytes", Kind::kBytes, kBytesWritten, kUsage},
    {"syscr", Kind::kInteger, kUnused, kUsage},
    {"syscw", Kind::kInteger, kUnused, kUsage},
    {"vol_ctxt", Kind::kInteger, kUnused, kUsage},
    {"inv_ctxt", Kind::kInteger, kUnused, kUsage},
    {"hostname", Kind::kWord, kHost},
    {"workdir", Kind::kText, kWorkDirectory},
    {"producers", Kind::kText, kProducers},
    {"container", Kind::kWord},
    {"error_action", Kind::kWord},
    {"module", Kind::kText},
    {"queue", Kind::kText},
    {"scratch", Kind::kText},
    {"cpu_model", Kind::kText},
    {"script", Kind::kLines},
    {"env", Kind::kLines},
});

bool is_number(Kind kind) { return kind >= Kind::kInteger; }

std::optional<int64_t> parse_number(Kind kind, std::string_view value) {
  switch (kind) {
    case Kind::kMoment: return parse_moment(value);
    case Kind::kTime: return parse_milliseconds(value);
    case Kind::kBytes: return parse_bytes(value);
    case Kind::kPercent: return parse_tenths_of_percent(value);
    default: return parse_integer(value);
  }
}

bool store_date(uint8_t slot, std::string_view value, io::Zone& zone, Task& task) {
  const std::optional<Date> date = parse_date(value, zone);
  if (!date) return false;
  task.numbers[slot] = date->moment;
  task.has_local_dates = task.has_local_dates || date->is_local;
  task.has_milliseconds = task.has_milliseconds || date->has_milliseconds;
  if (slot != kSeen) task.repeats.at(slot - kSubmit) = date->repeat;
  return true;
}

bool store_one(const Column& column, std::string_view value, io::Zone& zone, Task& task) {
  if (column.kind == Kind::kStatus) {
    const std::optional<Status> status = parse_status(value);
    task.status = status.value_or(task.status);
    return status.has_value();
  }
  if (!is_number(column.kind)) {
    task.texts[column.slot] = value;
    return true;
  }
  if (column.kind == Kind::kMoment) return store_date(column.slot, value, zone, task);
  const std::optional<int64_t> number = parse_number(column.kind, value);
  if (number && column.slot == kDuration) task.duration_rounding = rounding_of(value, *number);
  if (number) task.numbers[column.slot] = number;
  return number.has_value();
}

// Daylight saving may lie between two local dates.
bool is_negligible(const Task& task, int64_t excess, int64_t rounding) {
  constexpr int64_t kChange = 3'600'000;
  const auto is_near = [&](int64_t change) { return std::abs(std::abs(excess) - change) <= rounding; };
  return is_near(0) || (task.has_local_dates && (is_near(kChange) || is_near(kChange / 2)));
}

// For a line with no figure of usage. The engine sets realtime to complete minus start, and replaces it if
// the task's wrapper reports, which that does only when it is asked for figures and the script succeeds.
bool is_script_time(std::string_view realtime, const Task& task, bool has_usage_column) {
  const auto& numbers = task.numbers;
  const std::optional<int64_t> length = parse_milliseconds(realtime);
  const std::optional<int64_t> start = numbers[kStart];
  const std::optional<int64_t> complete = numbers[kComplete];
  if (length && start && complete) {
    const int64_t rounding = rounding_of(realtime, *length) + (task.has_milliseconds ? 0 : 1000);
    if (!is_negligible(task, *complete - *start - *length, rounding)) return true;
    if (rounding == 0) return false;
  }
  // A trace file's own run asked for figures, but the earlier run of a cached task need not have.
  const bool has_succeeded = task.status <= Status::kCompleted && numbers[kExit].value_or(0) == 0;
  return has_succeeded && !has_usage_column;
}

}  // namespace

Column column_named(std::string_view name) {
  std::string field = lower_case(io::trimmed(name));
  std::ranges::replace(field, ' ', '_');
  const auto* found = std::ranges::find(kColumns, field, &Column::name);
  return found != kColumns.end() ? *found : Column();
}

bool is_missing(const Column& column, std::string_view value) {
  if (value.empty() || value == "-") return true;
  if (column.kind == Kind::kMoment && value == "0") return true;
  // The engine's exit code for a task that has none.
  if (column.name == "exit" && value == "2147483647") return true;
  // Complete minus start, where the clock was set back between them.
  if (column.name == "realtime" && parse_integer(value).value_or(0) < 0) return true;
  // As data frames save a gap.
  constexpr auto kGaps = std::to_array<std::string_view>({"NA", "N/A", "n/a", "NaN", "nan", "null"});
  return is_number(column.kind) && std::ranges::find(kGaps, value) != kGaps.end();
}

bool fits(const Column& column, std::string_view value) {
  value = io::trimmed(value);
  if (is_missing(column, value)) return true;
  if (column.kind == Kind::kHash)
    return value.size() > 3 && value[2] == '/' && value.find_first_not_of("0123456789abcdef") == 2;
  if (column.kind == Kind::kStatus) return parse_status(value).has_value();
  return !is_number(column.kind) || parse_number(column.kind, value).has_value();
}

void store(std::span<const Column> columns, std::span<const std::string> values, size_t line, io::Zone& zone,
           Task& task, Flaws& flaws) {
  std::string_view realtime;
  bool has_usage = false;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    const std::string_view value = io::trimmed(values[index]);
    if (is_missing(column, value)) continue;
    has_usage = has_usage || column.is_usage;
    if (column.kind == Kind::kTime && column.slot == kRealtime) realtime = value;
    if (column.slot != kUnused && !store_one(column, value, zone, task)) flaws.add_value(line, column, value);
  }
  if (realtime.empty()) return;
  task.has_timed_script =
      has_usage || is_script_time(realtime, task, std::ranges::any_of(columns, &Column::is_usage));
}

void Flaws::add_value(size_t line, const Column& column, std::string_view value) {
  if (values_++ > 0) return;
  first_value_ = fmt::format(R"(line {} has "{:.60}" for {})", line, io::as_one_line(value), column.name);
  if (column.kind == Kind::kMoment)
    first_value_ += ", where a date must be like 2024-12-31 23:59:59.999, or whole milliseconds since 1970";
}

void Flaws::add_line(size_t line) {
  if (lines_++ == 0) first_line_ = line;
}

void Flaws::report(const std::string& path, io::Findings& findings) const {
  if (values_ > 0) {
    findings.damage(fmt::format("{}: left out {} that cannot be read; {}", path,
                                io::counted(values_, "value"), first_value_));
  }
  if (lines_ > 0) {
    findings.damage(
        fmt::format("{}: left out {} that cannot be matched with the columns, as when a number holds the "
                    "separator; the first is line {}",
                    path, io::counted(lines_, "line"), first_line_));
  }
}

}  // namespace extrae::readers::nextflow
