// Reads the journal that the nf-extrae plugin appends to.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "offline/io/text.h"
#include "offline/read/nextflow/columns.h"
#include "offline/read/nextflow/run.h"
#include "offline/read/nextflow/values.h"
#include "shared/platform/text.h"

namespace extrae::readers::nextflow {
namespace {

constexpr std::string_view kSignature = "#nf-extrae ";

char unescaped(char letter) {
  switch (letter) {
    case 't': return '\t';
    case 'r': return '\r';
    case 'n': return '\n';
    default: return letter;
  }
}

std::vector<std::string> values_of(std::string_view line) {
  std::vector<std::string> values(1);
  for (size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\t') {
      values.emplace_back();
    } else if (line[at] == '\\' && at + 1 < line.size()) {
      values.back() += unescaped(line[++at]);
    } else {
      values.back() += line[at];
    }
  }
  return values;
}

class JournalReader {
 public:
  explicit JournalReader(Run& run) : run_(run) {}

  void add(std::string_view line, size_t number) {
    const std::vector<std::string> values = values_of(line);
    if (line.starts_with('#')) {
      if (values[0] == "#pending") add_pending(values, number);
      if (values.size() > 1) add_property(values[0], values[1]);
    } else if (columns_.empty()) {
      add_columns(values);
    } else if (values.size() != columns_.size()) {
      flaws_.add_line(number);
    } else {
      const std::string& id = values[id_column_];
      Task*& task = tasks_[id];
      if (task == nullptr || id == "-") task = &add_task(run_);
      add_fields(values, number, *task);
    }
  }

  const Flaws& flaws() const { return flaws_; }
  int64_t lost_time() const { return lost_time_; }

 private:
  void add_property(std::string_view key, const std::string& value) {
    if (key == "#run") run_.name = value;
    if (key == "#host") run_.host = value;
    if (key == "#begin") run_.begin = parse_moment(value);
    if (key == "#end") run_.end = moment_of(value);
    if (key == "#alive") run_.last_alive = std::max(run_.last_alive, moment_of(value));
    if (key != "#step") return;
    constexpr int64_t kMostLostTime = 1'000'000'000'000;
    lost_before_ = lost_time_;
    lost_time_ = std::min(lost_time_ + parse_milliseconds(value).value_or(0), kMostLostTime);
  }

  std::optional<int64_t> moment_of(const std::string& text) const {
    const std::optional<int64_t> moment = parse_moment(text);
    return moment ? std::optional(*moment + lost_time_) : std::nullopt;
  }

  // After a step of the clock, a line still repeats the task's earlier moments as they were. A new one that
  // is later than the line itself was stamped before the step.
  void add_fields(const std::vector<std::string>& values, size_t number, Task& task) {
    if (lost_time_ == 0) {
      store(columns_, values, number, run_.zone, task, flaws_);
      return;
    }
    constexpr std::array kMoments{kSubmit, kStart, kComplete, kSeen};
    const auto known = task.numbers;
    for (const Number field : kMoments) task.numbers[field].reset();
    store(columns_, values, number, run_.zone, task, flaws_);
    const int64_t seen = task.numbers[kSeen].value_or(INT64_MAX);
    for (const Number field : kMoments) {
      std::optional<int64_t>& moment = task.numbers[field];
      if (!moment || (known[field] && field != kSeen)) {
        moment = known[field];
      } else {
        *moment += *moment > seen ? lost_before_ : lost_time_;
      }
    }
  }

  void add_pending(const std::vector<std::string>& values, size_t number) {
    const std::optional<int64_t> id = values.size() == 3 ? parse_integer(values[1]) : std::nullopt;
    const std::optional<int64_t> since = moment_of(values.back());
    if (id && since) {
      run_.pending.emplace(*id, *since);
      check_task_count(run_, run_.pending.size());
    } else {
      flaws_.add_line(number);
    }
  }

  void add_columns(const std::vector<std::string>& names) {
    for (const std::string& name : names) columns_.push_back(column_named(name));
    id_column_ = std::ranges::find(columns_, "task_id", &Column::name) - columns_.begin();
    if (id_column_ == columns_.size()) throw io::Error(run_.path + " is a journal with no task_id column");
  }

  Run& run_;
  std::vector<Column> columns_;
  size_t id_column_ = 0;
  std::unordered_map<std::string, Task*> tasks_;  // by id
  Flaws flaws_;
  int64_t lost_time_ = 0;    // by how much the engine's clock has been set back
  int64_t lost_before_ = 0;  // the same, before the latest step
};

}  // namespace

bool is_journal(std::string_view text) { return text.starts_with(kSignature); }

void read_journal(std::string_view text, Run& run, io::Findings& findings) {
  const std::string_view version = io::trimmed(platform::take_item(text, '\n').substr(kSignature.size()));
  if (version != "1") {
    throw io::Error(fmt::format("{} is a journal of version {:.20}, and this release reads version 1",
                                run.path, io::as_one_line(version)));
  }
  run.is_journal = true;
  run.has_start_column = true;
  if (!text.empty() && !text.ends_with('\n')) {
    findings.warn(run.path + ": left out the last line, which is cut short");
    text = text.substr(0, text.rfind('\n') + 1);
  }
  JournalReader reader(run);
  for (size_t number = 2; !text.empty(); ++number) {
    const std::string_view line = platform::take_item(text, '\n');
    if (!io::trimmed(line).empty()) reader.add(line, number);
  }
  reader.flaws().report(run.path, findings);
  if (reader.lost_time() > 0) {
    findings.warn(
        fmt::format("{}: the clock was set back by {} s during the run. The tasks' times allow for "
                    "that, and those of programs inside them do not",
                    run.path, static_cast<double>(reader.lost_time()) / 1000));
  }
  if (!run.end) {
    findings.warn(
        run.path + " has no end: the run was killed, or still goes on. It is shown up to " +
        (run.last_alive ? "the last second in which the engine was alive" : "the last report of a task"));
  }
}

}  // namespace extrae::readers::nextflow
