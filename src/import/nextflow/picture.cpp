#include "import/nextflow/picture.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "io/text.h"
#include "model/states.h"

namespace extrae::importers::nextflow {
namespace {

constexpr uint32_t kRunningState = 1;
constexpr uint32_t kQueuedState = 40;

constexpr uint32_t kProcessType = 68000001;
constexpr uint32_t kTaskType = 68000002;
constexpr uint32_t kStatusType = 68000003;
constexpr uint32_t kEstimateType = 68000007;
constexpr uint32_t kFirstCounterType = 68000101;
constexpr std::array<const char*, 3> kCounterNames{"Running tasks", "Queued tasks", "Failed tasks"};

struct Label {
  uint32_t type;
  Text text;
  const char* name;
};

constexpr auto kLabels =
    std::to_array<Label>({{68000004, kTag, "Tag"}, {68000005, kHash, "Hash"}, {68000006, kHost, "Host"}});

struct Figure {
  uint32_t type;
  Number number;
  const char* name;
  const char* unit = "";
  uint32_t decimals = 0;
};

constexpr auto kFigures = std::to_array<Figure>({
    {68000010, kId, "Task id"},
    {68000011, kAttempt, "Attempt"},
    {68000012, kExit, "Exit code"},
    {68000013, kRealtime, "Script time", "ms"},
    {68000014, kCpuUse, "CPU use", "%", 1},
    {68000015, kCpus, "CPUs requested"},
    {68000016, kMemory, "Memory requested", "bytes"},
    {68000017, kPeakRss, "Peak resident memory", "bytes"},
    {68000018, kPeakVmem, "Peak virtual memory", "bytes"},
    {68000019, kRss, "Resident memory", "bytes"},
    {68000020, kVmem, "Virtual memory", "bytes"},
    {68000021, kCharsRead, "Read", "bytes"},
    {68000022, kCharsWritten, "Written", "bytes"},
    {68000023, kBytesRead, "Read from disk", "bytes"},
    {68000024, kBytesWritten, "Written to disk", "bytes"},
});

constexpr std::array<const char*, 6> kStatusNames{"End",     "COMPLETED", "FAILED",
                                                  "ABORTED", "CACHED",    "CUT OFF"};

// What is unusual comes first, since a narrow slice shows only the beginning of its name.
std::string title_of(const Task& task) {
  std::string title;
  if (task.status > Status::kCompleted)
    title = fmt::format("[{}] ", kStatusNames[static_cast<size_t>(task.status)]);
  if (const int64_t attempt = task.numbers[kAttempt].value_or(1); attempt > 1)
    title += fmt::format("[attempt {}] ", attempt);
  return title + io::as_utf8(task.texts[kName]);
}

class Picture final : public model::Trace {
 public:
  Picture(std::unique_ptr<const Run> run, Schedule schedule)
      : run_(std::move(run)), schedule_(std::move(schedule)) {
    header_.start_wall_ns = schedule_.origin;
    header_.duration = schedule_.duration;
    header_.message_count = schedule_.arrows.size();
    header_.states = model::standard_states();
    header_.states[kQueuedState] = {"Queued", 0xFFB000};
    add_rows();
    add_types();
    add_steps();
    EventCounter counter;
    play(counter);
    header_.event_count = counter.count;
  }

  const model::Header& header() const override { return header_; }
  void replay(model::Sink& sink) override { play(sink); }

 private:
  // At one time, they happen in this order.
  enum class Action : uint8_t { kEnd, kSubmit, kStart, kArrow };

  struct Step {
    int64_t time;
    Action action;
    uint32_t index;
    auto operator<=>(const Step&) const = default;
  };

  struct Values {
    int64_t process = 0;
    std::array<int64_t, kLabels.size()> labels{};
  };

  struct Counts {
    int64_t running = 0;
    int64_t queued = 0;
    int64_t failed = 0;
  };

  struct EventCounter final : model::Sink {
    void events(model::Location, uint64_t, std::span<const model::Event> events) override {
      count += events.size();
    }
    void state(const model::State&) override {}
    void message(const model::Message&) override {}
    uint64_t count = 0;
  };

  static model::Location location_of(const Placement& placement) {
    return {thread_of(placement), model::kNoCpu};
  }

  void add_rows() {
    model::Topology& topology = header_.topology;
    topology.threads.push_back({0, "Workflow"});
    const size_t digits = fmt::formatted_size("{}", schedule_.rows);
    for (uint32_t row = 1; row <= schedule_.rows; ++row)
      topology.threads.push_back({0, fmt::format("Tasks {:0{}}", row, digits)});
    if (std::ranges::any_of(schedule_.placements, &Placement::is_moment))
      topology.threads.push_back({0, "Cached tasks"});
    topology.nodes.push_back({io::as_utf8(run_->host), 1});
    topology.tasks.push_back(
        {.thread_count = static_cast<uint32_t>(topology.threads.size()),
         .name = run_->name.empty() ? "Nextflow" : "Nextflow " + io::as_utf8(run_->name)});
  }

  model::EventType& add_labelled_type(uint32_t number, const char* name, uint32_t describes) {
    model::EventType& type = header_.types[number];
    type.name = name;
    type.values[0] = "End";
    type.has_literal_labels = true;
    type.describes = describes;
    return type;
  }

  // Equal texts get one value, and an empty one gets 0.
  template <typename Keep>
  void number_texts(Text text, model::EventType& type, Keep keep) {
    std::unordered_map<std::string_view, int64_t> numbers{{"", 0}};
    for (size_t index = 0; index < values_.size(); ++index) {
      const std::string& label = schedule_.placements[index].task->texts[text];
      const auto [entry, is_new] = numbers.try_emplace(label, std::ssize(numbers));
      if (is_new) type.values[entry->second] = io::as_utf8(label);
      keep(values_[index], entry->second);
    }
  }

  void add_types() {
    values_.resize(schedule_.placements.size());
    model::EventType& processes = add_labelled_type(kProcessType, "Process", 0);
    processes.shares_track_of = kTaskType;
    number_texts(kProcess, processes, [](Values& values, int64_t value) { values.process = value; });
    model::EventType& tasks = add_labelled_type(kTaskType, "Task", 0);
    for (const Placement& placement : schedule_.placements)
      tasks.values.emplace(std::ssize(tasks.values), title_of(*placement.task));
    model::EventType& statuses = add_labelled_type(kStatusType, "Status", kTaskType);
    for (size_t status = 1; status < kStatusNames.size(); ++status)
      statuses.values[static_cast<int64_t>(status)] = kStatusNames[status];
    add_labelled_type(kEstimateType, "Start time", kTaskType).values[1] = "Estimated";
    for (size_t index = 0; index < kLabels.size(); ++index) {
      const Label& label = kLabels[index];
      number_texts(label.text, add_labelled_type(label.type, label.name, kTaskType),
                   [index](Values& values, int64_t value) { values.labels[index] = value; });
    }
    for (const Figure& figure : kFigures) {
      model::EventType& type = header_.types[figure.type];
      type.name = figure.name;
      type.unit = figure.unit;
      type.decimals = figure.decimals;
      type.is_counter = true;
      type.describes = kTaskType;
    }
    for (uint32_t index = 0; index < kCounterNames.size(); ++index) {
      model::EventType& type = header_.types[kFirstCounterType + index];
      type.name = kCounterNames[index];
      type.is_counter = true;
    }
  }

  void add_steps() {
    for (uint32_t index = 0; index < schedule_.placements.size(); ++index) {
      const Placement& placement = schedule_.placements[index];
      steps_.push_back({placement.submit, Action::kSubmit, index});
      if (placement.has_phases && placement.start < placement.end)
        steps_.push_back({placement.start, Action::kStart, index});
      steps_.push_back({placement.end, Action::kEnd, index});
    }
    for (uint32_t index = 0; index < schedule_.arrows.size(); ++index)
      steps_.push_back({schedule_.arrows[index].sent, Action::kArrow, index});
    std::ranges::sort(steps_);
  }

  void list_events(uint32_t index, std::vector<model::Event>& events) const {
    const Placement& placement = schedule_.placements[index];
    const Values& values = values_[index];
    events = {{kProcessType, values.process}, {kTaskType, int64_t{index} + 1}};
    const auto add_label = [&](uint32_t type, int64_t value) {
      if (value != 0) events.push_back({type, value});
    };
    add_label(kStatusType, static_cast<int64_t>(placement.task->status));
    for (size_t label = 0; label < kLabels.size(); ++label)
      add_label(kLabels[label].type, values.labels[label]);
    add_label(kEstimateType, placement.has_estimated_start ? 1 : 0);
    for (const Figure& figure : kFigures) {
      if (const auto number = placement.task->numbers[figure.number])
        events.push_back({figure.type, *number});
    }
  }

  void play_arrow(const Arrow& arrow, model::Sink& sink) const {
    const auto sent = static_cast<uint64_t>(arrow.sent);
    const auto received = static_cast<uint64_t>(arrow.received);
    sink.message({.sender = location_of(schedule_.placements[arrow.producer]),
                  .receiver = location_of(schedule_.placements[arrow.consumer]),
                  .sent = sent,
                  .received = received,
                  .departed = sent,
                  .awaited = received,
                  .is_flow = true});
  }

  void play_task(const Step& step, Counts& counts, std::vector<model::Event>& events,
                 model::Sink& sink) const {
    const Placement& placement = schedule_.placements[step.index];
    const model::Location location = location_of(placement);
    const auto time = static_cast<uint64_t>(step.time);
    if (step.action == Action::kStart) {
      sink.state({location, time, static_cast<uint64_t>(placement.end), kRunningState});
      --counts.queued;
      ++counts.running;
      return;
    }
    list_events(step.index, events);
    if (step.action == Action::kEnd) {
      // In Paraver a value lasts until the next of its type.
      std::erase_if(events, [](const model::Event& event) { return event.value == 0; });
      std::ranges::reverse(events);
      for (model::Event& event : events) event.value = 0;
      if (placement.has_phases) --(placement.start < placement.end ? counts.running : counts.queued);
      if (placement.task->status == Status::kFailed) ++counts.failed;
    } else if (placement.has_phases) {
      if (placement.start > placement.submit)
        sink.state({location, time, static_cast<uint64_t>(placement.start), kQueuedState});
      ++counts.queued;
    }
    sink.events(location, time, events);
  }

  void play(model::Sink& sink) const {
    Counts counts;
    std::array<int64_t, kCounterNames.size()> shown{-1, -1, -1};
    std::vector<model::Event> events;
    const auto show_counts = [&](int64_t time) {
      const std::array now{counts.running, counts.queued, counts.failed};
      events.clear();
      for (uint32_t index = 0; index < now.size(); ++index) {
        if (now[index] != shown[index]) events.push_back({kFirstCounterType + index, now[index]});
      }
      shown = now;
      if (!events.empty()) sink.events({0, model::kNoCpu}, time, events);
    };
    int64_t time = 0;
    for (const Step& step : steps_) {
      if (step.time != time) show_counts(time);
      time = step.time;
      if (step.action == Action::kArrow) {
        play_arrow(schedule_.arrows[step.index], sink);
      } else {
        play_task(step, counts, events, sink);
      }
    }
    show_counts(time);
  }

  std::unique_ptr<const Run> run_;
  Schedule schedule_;
  model::Header header_;
  std::vector<Values> values_;  // by placement
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<model::Trace> draw(std::unique_ptr<const Run> run, Schedule schedule) {
  return std::make_unique<Picture>(std::move(run), std::move(schedule));
}

}  // namespace extrae::importers::nextflow
