#include "offline/analyse/critical_path/path_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <vector>

#include "offline/analyse/tables/human.h"
#include "offline/analyse/tables/tables.h"

namespace extrae::report::critical {
namespace {

// A longer path is merged: a step of this part of its length keeps its row, and shorter ones share one until
// they are that long together. That gives at most twice as many rows.
constexpr uint64_t kMostRows = 50;
constexpr uint64_t kParts = kMostRows / 2;

// A link, or else the innermost region, or else with no category the state.
struct Activity {
  static constexpr int64_t kNoState = -1;

  Reason reason = Reason::kNone;
  model::Region region{nullptr, kNoState};

  auto key() const {
    return std::tuple(reason, region.category != nullptr ? region.category->id : 0, region.id);
  }
  bool operator<(const Activity& other) const { return key() < other.key(); }
};

struct Sums {
  uint64_t work = 0;
  uint64_t communication = 0;
  std::map<Activity, uint64_t> activities{};
  std::map<uint32_t, uint64_t> threads{};

  void add(uint32_t thread, const Activity& activity, bool is_work, uint64_t time) {
    constexpr size_t kMostActivities = 100'000;  // values may be ids that never come again
    (is_work ? work : communication) += time;
    threads[thread] += time;
    if (activities.size() < kMostActivities || activities.contains(activity)) activities[activity] += time;
  }
};

template <typename Key>
std::vector<std::pair<Key, uint64_t>> largest(const std::map<Key, uint64_t>& times, size_t count) {
  std::vector<std::pair<Key, uint64_t>> entries(times.begin(), times.end());
  std::ranges::stable_sort(entries, std::greater(), &std::pair<Key, uint64_t>::second);
  entries.resize(std::min(count, entries.size()));
  return entries;
}

class Writer {
 public:
  Writer(const model::Header& header, const Path& path, Table& table)
      : header_(header),
        numbers_(thread_numbers(header.topology)),
        has_several_programs_(std::ranges::adjacent_find(header.topology.tasks, std::not_equal_to(),
                                                         &model::Task::name) != header.topology.tasks.end()),
        path_(path),
        row_length_(path.steps.size() > kMostRows ? (path.end - path.begin) / kParts + 1 : 0),
        table_(table) {}

  void begin(const Step& step) {
    if (steps_ > 0 && std::max(last_.end - row_begin_, step.end - step.begin) >= row_length_) write_row();
    if (steps_++ == 0) row_begin_ = step.begin;
    last_ = step;
    links_ += step.is_link() ? 1 : 0;
    is_inferred_ = is_inferred_ || step.cause.is_inferred;
  }

  // The times that follow a step's beginning add up to its length.
  void spend(const Activity& activity, bool is_work, uint64_t time) {
    row_.add(last_.thread, activity, is_work, time);
    all_.add(last_.thread, activity, is_work, time);
  }

  void finish(uint64_t off_cpu) {
    if (steps_ > 0) write_row();
    const uint64_t length = path_.end - path_.begin;
    const std::string moves = links_ > 0 ? " It changes thread " + io::counted(links_, "time") + "." : "";
    table_.notes.push_back(fmt::format("The path takes {}: work {}, communication and waiting {}.{}",
                                       human_time(length), time_and_share(all_.work, length),
                                       time_and_share(all_.communication, length), moves));
    if (off_cpu > all_.work / 10) {
      table_.notes.push_back("Of the work, at least " + time_and_share(off_cpu, all_.work) +
                             " was spent asleep, in waits that were not recorded, or without a core.");
    }
    if (links_ > 0) note_threads();
    add_sums();
    if (row_length_ > 0) {
      table_.notes.push_back(
          fmt::format("It has {} steps. Those under {} share rows, named after their largest part.",
                      path_.steps.size(), human_time(row_length_)));
    }
  }

 private:
  void note_threads() {
    constexpr size_t kMostNamed = 5;
    const uint64_t length = path_.end - path_.begin;
    std::vector<std::string> texts;
    for (const auto& [thread, time] : largest(all_.threads, kMostNamed)) {
      if (time >= length / 100) texts.push_back(numbers_[thread] + " " + human_share(time, length));
    }
    if (!texts.empty()) table_.notes.push_back(fmt::format("Mostly on: {}.", fmt::join(texts, "; ")));
  }

  void add_sums() {
    std::map<std::string, uint64_t> regions;
    for (const auto& [activity, time] : all_.activities) regions[name_of(activity)] += time;
    add_sum("critical-path-regions", "region", regions);
    std::map<std::string, uint64_t> programs;
    const std::vector<std::string> numbers = task_numbers(header_.topology);
    for (const auto& [thread, time] : all_.threads) {
      const uint32_t task = header_.topology.threads[thread].task;
      const std::string& name = header_.topology.tasks[task].name;
      programs[name.empty() ? numbers[task] : name] += time;
    }
    if (programs.size() > 1) add_sum("critical-path-processes", "process", programs);
  }

  void add_sum(const char* name, const std::string& key, const std::map<std::string, uint64_t>& times) {
    constexpr size_t kMostNamed = 20;
    const uint64_t length = path_.end - path_.begin;
    Table& sum = table_.parts.emplace_back(
        Table{name,
              "The path, by " + key,
              {{key}, {"duration_ns", Unit::kNanoseconds}, {"share_percent", Unit::kPercent}}});
    uint64_t rest = length;
    const auto add_row = [&](const std::string& label, uint64_t time) {
      if (time > 0)
        sum.rows.push_back({label, time, percentage(static_cast<double>(time), static_cast<double>(length))});
      rest -= time;
    };
    for (const auto& [label, time] : largest(times, kMostNamed)) add_row(label, time);
    add_row(kOtherName, rest);
  }

  std::string name_of(const Activity& activity) const {
    std::string call = activity.region.category != nullptr ? activity.region.name() : "";
    const std::string where = call.empty() ? "" : call + ": ";
    switch (activity.reason) {
      case Reason::kSleep: return "timer";
      case Reason::kStart: return "start";
      case Reason::kChild: return where + "end";
      case Reason::kWakeUp: return where + "woken";
      case Reason::kLastArrival: return where + "last arrival";
      case Reason::kLateReceiver: return where + "late receiver";
      case Reason::kFlow: return where + "flow";
      case Reason::kMessage: return where + "message";
      case Reason::kNone: break;
    }
    if (!call.empty()) return call;
    if (activity.region.id == Activity::kNoState) return "(nothing recorded)";
    return header_.state_name(static_cast<uint32_t>(activity.region.id));
  }

  std::string describe_link(const Cause& cause) const {
    if (cause.reason == Reason::kSleep) return "timer, while " + numbers_[cause.thread] + " worked";
    std::string text = name_of({cause.reason, cause.call});
    if (cause.reason == Reason::kMessage || cause.reason == Reason::kFlow) text += " from";
    if (cause.reason <= Reason::kLastArrival) text += cause.reason == Reason::kChild ? " of" : " by";
    text += " " + numbers_[cause.thread];
    if (cause.reason != Reason::kMessage && cause.reason != Reason::kLateReceiver) return text;
    return fmt::format("{}, {}, tag {}", text, human_text(cause.size, Unit::kBytes), cause.tag);
  }

  std::string describe_row() const {
    if (steps_ == 1 && last_.is_link()) return describe_link(last_.cause);
    const auto [activity, time] = largest(row_.activities, 1).front();
    const uint64_t length = last_.end - row_begin_;
    if (time >= length - length / 200) return name_of(activity);
    return fmt::format("{} ({})", name_of(activity), human_share(time, length));
  }

  void write_row() {
    const uint32_t thread = largest(row_.threads, 1).front().first;
    const std::string& name = header_.topology.threads[thread].name;
    const std::string& program = header_.topology.tasks[header_.topology.threads[thread].task].name;
    table_.rows.push_back({numbers_[thread], name.empty() ? Cell() : Cell(name), row_begin_, last_.end,
                           last_.end - row_begin_, row_.work, steps_, describe_row(),
                           std::exchange(is_inferred_, false) ? Cell("yes") : Cell(),
                           has_several_programs_ && !program.empty() ? Cell(program) : Cell()});
    table_.weights.push_back(last_.end - row_begin_);
    row_ = {};
    steps_ = 0;
  }

  const model::Header& header_;
  std::vector<std::string> numbers_;
  bool has_several_programs_;
  const Path& path_;
  uint64_t row_length_;
  Table& table_;
  Sums all_;
  uint64_t links_ = 0;

  // The row that is being filled.
  Sums row_;
  uint64_t row_begin_ = 0;
  uint64_t steps_ = 0;
  bool is_inferred_ = false;
  Step last_{};
};

// Replays a trace beside its critical path, to tell what the path's time went to.
class Meter final : public model::Sink {
 public:
  Meter(const model::Header& header, const Path& path, Writer& writer)
      : steps_(path.steps), writer_(writer), rows_(header.topology.threads.size()), now_(path.begin) {
    if (steps_.peek() != nullptr) writer.begin(*steps_.peek());
  }

  void begin(const model::Slice& slice) override {
    if (!slice.category().holds_regions) return;
    prepare_change(slice.location.thread, slice.begin);
    Row& row = rows_[slice.location.thread];
    row.innermost = slice.region;
    row.calls += is_communication(slice.category().paradigm) ? 1 : 0;
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (!slice.category().holds_regions) return;
    prepare_change(slice.location.thread, end.time);
    Row& row = rows_[slice.location.thread];
    const model::Slice* innermost = nearest_region(end.innermost);
    row.innermost = innermost != nullptr ? innermost->region : model::Region();
    row.calls -= is_communication(slice.category().paradigm) ? 1 : 0;
  }

  void state(const model::State& state) override {
    prepare_change(state.location.thread, state.begin);
    if (state.end > state.begin) rows_[state.location.thread].state = state;
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    if (metric.meaning != model::Metric::Meaning::kCpuTime) return;
    prepare_change(location.thread, time);
    const uint64_t work = std::exchange(rows_[location.thread].work_since_reading, 0);
    if (const auto* cpu = std::get_if<int64_t>(&value); cpu != nullptr && *cpu > 0)
      off_cpu += work - std::min<uint64_t>(work, *cpu);
  }

  void advance(uint64_t time) {
    while (const Step* step = steps_.peek()) {
      if (step->is_link() && step->end <= time) {
        const Cause& cause = step->cause;
        writer_.spend({cause.reason, cause.call}, false, step->end - step->begin);
        now_ = step->end;
      }
      while (!step->is_link() && now_ < std::min(time, step->end))
        spend_on(rows_[step->thread], std::min(time, step->end));
      if (step->end > time) return;
      steps_.pop();
      if (steps_.peek() != nullptr) writer_.begin(*steps_.peek());
    }
  }

  uint64_t off_cpu = 0;  // of the path's work

 private:
  struct Row {
    model::Region innermost;
    uint32_t calls = 0;  // of communication
    model::State state;
    uint64_t work_since_reading = 0;  // on the path
  };

  void prepare_change(uint32_t thread, uint64_t time) {
    const Step* step = steps_.peek();
    if (step != nullptr && (thread == step->thread || time >= step->end)) advance(time);
  }

  // Up to `time`, or to the end of the row's state.
  void spend_on(Row& row, uint64_t time) {
    const bool has_state = now_ < row.state.end;
    Activity activity{.region = row.innermost};
    if (activity.region.category == nullptr)
      activity.region.id = has_state ? row.state.state : Activity::kNoState;
    const bool is_work = row.calls == 0 && (!has_state || !model::is_waiting_state(row.state.state));
    if (has_state) time = std::min(time, row.state.end);
    writer_.spend(activity, is_work, time - now_);
    if (is_work) row.work_since_reading += time - now_;
    now_ = time;
  }

  io::SpillSorter<Step>::Reader steps_;
  Writer& writer_;
  std::vector<Row> rows_;
  uint64_t now_;
};

}  // namespace

Table empty_path_table() {
  return {"critical-path",
          "Critical path",
          {{"thread"},
           {"thread_name"},
           {"begin_ns", Unit::kNanoseconds},
           {"end_ns", Unit::kNanoseconds},
           {"duration_ns", Unit::kNanoseconds},
           {"work_ns", Unit::kNanoseconds},
           {"steps", Unit::kCount},
           {"what"},
           {"inferred"},
           {"process"}}};
}

Table path_table(model::Trace& trace, const Path& path) {
  Table table = empty_path_table();
  if (path.steps.size() == 0) {
    table.notes.emplace_back("No part of the path takes any time.");
    return table;
  }
  Writer writer(trace.header(), path, table);
  Meter meter(trace.header(), path, writer);
  trace.replay(meter);
  meter.advance(UINT64_MAX);
  writer.finish(meter.off_cpu);
  return table;
}

}  // namespace extrae::report::critical
