#include "offline/read/nextflow/picture.h"

#include <fmt/format.h>

#include <algorithm>

#include "offline/io/text.h"
#include "offline/model/states.h"
#include "offline/read/nextflow/legend.h"
#include "shared/format/catalogue.h"

namespace extrae::readers::nextflow {
namespace {

class Picture final : public model::Trace {
 public:
  Picture(std::unique_ptr<const Run> run, Schedule schedule)
      : run_(std::move(run)), schedule_(std::move(schedule)), legend_(schedule_, header_) {
    header_.start_wall_ns = schedule_.origin;
    header_.duration = schedule_.duration;
    header_.message_count = schedule_.arrows.size();
    header_.states = model::standard_states();
    header_.states[format::kQueuedState] = {"Queued", 0xFFB000};
    add_rows();
    add_steps();
    EventCounter counter;
    play(counter);
    header_.event_count = counter.count;
  }

  const model::Header& header() const override { return header_; }
  void replay(model::Sink& sink) override { play(sink); }

 private:
  // At one time, they happen in this order.
  enum class Action : uint8_t { kEnd, kSubmit, kStart, kArrow, kWait, kWaitNoMore };

  struct Step {
    int64_t time;
    Action action;
    uint32_t index;
    auto operator<=>(const Step&) const = default;
  };

  using Counts = std::array<int64_t, kCounterCount>;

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
    for (const Wait& wait : schedule_.waits) {
      steps_.push_back({wait.begin, Action::kWait, 0});
      if (wait.end) steps_.push_back({*wait.end, Action::kWaitNoMore, 0});
    }
    std::ranges::sort(steps_);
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
      sink.state({location, time, static_cast<uint64_t>(placement.end), format::kRunningState});
      --counts[kQueued];
      ++counts[kRunning];
      return;
    }
    legend_.list_events(step.index, events);
    if (step.action == Action::kEnd) {
      // In Paraver a value lasts until the next of its type.
      std::erase_if(events, [](const model::Event& event) { return event.value == 0; });
      std::ranges::reverse(events);
      for (model::Event& event : events) event.value = 0;
      if (placement.has_phases) --(placement.start < placement.end ? counts[kRunning] : counts[kQueued]);
      if (placement.task->status == Status::kFailed) ++counts[kFailed];
    } else if (placement.has_phases) {
      if (placement.start > placement.submit)
        sink.state({location, time, static_cast<uint64_t>(placement.start), format::kQueuedState});
      ++counts[kQueued];
    }
    sink.events(location, time, events);
  }

  void play(model::Sink& sink) const {
    Counts counts{};
    Counts shown;
    shown.fill(-1);
    std::vector<model::Event> events;
    const auto show_counts = [&](int64_t time) {
      events.clear();
      for (uint32_t counter = 0; counter < counters_of(schedule_); ++counter) {
        if (counts[counter] != shown[counter])
          events.push_back({kFirstCounterType + counter, counts[counter]});
      }
      shown = counts;
      if (!events.empty()) sink.events({0, model::kNoCpu}, time, events);
    };
    int64_t time = 0;
    for (const Step& step : steps_) {
      if (step.time != time) show_counts(time);
      time = step.time;
      if (step.action == Action::kArrow) {
        play_arrow(schedule_.arrows[step.index], sink);
      } else if (step.action >= Action::kWait) {
        counts[kPending] += step.action == Action::kWait ? 1 : -1;
      } else {
        play_task(step, counts, events, sink);
      }
    }
    show_counts(time);
  }

  std::unique_ptr<const Run> run_;
  Schedule schedule_;
  model::Header header_;
  Legend legend_;
  std::vector<Step> steps_;
};

}  // namespace

std::unique_ptr<model::Trace> draw(std::unique_ptr<const Run> run, Schedule schedule) {
  return std::make_unique<Picture>(std::move(run), std::move(schedule));
}

}  // namespace extrae::readers::nextflow
