#include "offline/analyse/critical_path/step_meter.h"

#include <algorithm>
#include <vector>

namespace extrae::report::critical {
namespace {

class Meter final : public model::Sink {
 public:
  Meter(const model::Header& header, const Path& path, StepListener& listener)
      : steps_(path.steps), listener_(listener), rows_(header.topology.threads.size()), now_(path.begin) {
    if (steps_.peek() != nullptr) listener.begin(*steps_.peek());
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

  void advance(uint64_t time) {
    while (const Step* step = steps_.peek()) {
      if (step->is_link() && step->end <= time) {
        const Cause& cause = step->cause;
        listener_.spend({cause.reason, cause.call}, false, step->end - step->begin);
        now_ = step->end;
      }
      while (!step->is_link() && now_ < std::min(time, step->end))
        spend_on(rows_[step->thread], std::min(time, step->end));
      if (step->end > time) return;
      steps_.pop();
      if (steps_.peek() != nullptr) listener_.begin(*steps_.peek());
    }
  }

 private:
  struct Row {
    model::Region innermost;
    uint32_t calls = 0;  // of communication
    model::State state;
  };

  void prepare_change(uint32_t thread, uint64_t time) {
    const Step* step = steps_.peek();
    if (step != nullptr && (thread == step->thread || time >= step->end)) advance(time);
  }

  // Up to `time`, or to the end of the row's state.
  void spend_on(const Row& row, uint64_t time) {
    const bool has_state = now_ < row.state.end;
    Activity activity{.region = row.innermost};
    if (activity.region.category == nullptr)
      activity.region.id = has_state ? row.state.state : Activity::kNoState;
    const bool is_work = row.calls == 0 && (!has_state || !model::is_waiting_state(row.state.state));
    if (has_state) time = std::min(time, row.state.end);
    listener_.spend(activity, is_work, time - now_);
    now_ = time;
  }

  io::SpillSorter<Step>::Reader steps_;
  StepListener& listener_;
  std::vector<Row> rows_;

  uint64_t now_;
};

}  // namespace

void measure_steps(model::Trace& trace, const Path& path, StepListener& listener) {
  Meter meter(trace.header(), path, listener);
  trace.replay(meter);
  meter.advance(UINT64_MAX);
}

}  // namespace extrae::report::critical
