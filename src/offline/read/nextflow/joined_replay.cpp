#include "offline/read/nextflow/joined_trace.h"

namespace extrae::readers::nextflow {
namespace {

// Passes the inside's records on, later and on other rows, each after what the workflow has until then.
class Joiner final : public model::Sink {
 public:
  Joiner(const JoinedParts& parts, size_t thread_count, model::Sink& sink)
      : parts_(parts),
        rows_(static_cast<uint32_t>(parts.workflow.header().topology.threads.size())),
        sink_(sink),
        slices_(thread_count, sink),
        workflow_(parts.workflow, parts.workflow_delay, slices_, sink) {}

  void begin(const model::Slice& slice) override {
    slices_.begin(moved(slice.location), reach(slice.begin), slice.region, slice.attributes);
  }
  void annotate(const model::Slice& slice, model::Location location, uint64_t time) override {
    slices_.annotate(moved(location), reach(time), slice.category(), slice.attributes.back());
  }
  void end(const model::Slice& slice, const model::End& end) override {
    if (end.cause != model::End::Cause::kEndOfTrace)
      slices_.end(slice.category(), {moved(end.location), reach(end.time), end.is_measured, end.cause});
  }
  void stray_end(model::Location location, uint64_t time, const model::Category& category) override {
    slices_.end(category, {moved(location), reach(time)});
  }
  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    sink_.metric(moved(location), reach(time), metric, value);
  }

  void instant(model::Location location, uint64_t time, model::Region region,
               model::Attributes attributes) override {
    sink_.instant(moved(location), reach(time), region, attributes);
  }
  void sample(model::Location location, uint64_t time, model::Region function,
              model::Attributes stack) override {
    sink_.sample(moved(location), reach(time), function, stack);
  }
  void state(const model::State& state) override {
    sink_.state({moved(state.location), reach(state.begin), state.end + parts_.inside_delay, state.state});
  }
  void arrow(const model::Arrow& original) override {
    model::Arrow arrow = original;
    arrow.sender = moved(arrow.sender);
    arrow.receiver = moved(arrow.receiver);
    arrow.departed = reach(arrow.departed);
    for (uint64_t* time : {&arrow.sent, &arrow.received, &arrow.awaited}) *time += parts_.inside_delay;
    sink_.arrow(arrow);
  }
  void operation(const model::Operation& original) override {
    model::Operation operation = original;
    operation.thread += rows_;
    if (operation.peer != model::kNoTask) ++operation.peer;
    operation.begin += parts_.inside_delay;
    operation.end = reach(operation.end);
    sink_.operation(operation);
  }

  model::Repairs finish(uint64_t duration) {
    play_workflow_until(UINT64_MAX);
    return slices_.finish(duration);
  }

 private:
  model::Location moved(model::Location location) const { return {location.thread + rows_, location.cpu}; }

  // Returns the time in the whole.
  uint64_t reach(uint64_t time) {
    play_workflow_until(time + parts_.inside_delay);
    return time + parts_.inside_delay;
  }

  void play_workflow_until(uint64_t last) {
    for (; next_launch_ < parts_.launches.size() && parts_.launches[next_launch_].departed <= last;
         ++next_launch_) {
      workflow_.play_until(parts_.launches[next_launch_].departed);
      sink_.arrow(parts_.launches[next_launch_]);
    }
    workflow_.play_until(last);
  }

  const JoinedParts& parts_;
  uint32_t rows_;
  model::Sink& sink_;
  model::OpenSlices slices_;
  WorkflowTrace::Player workflow_;
  size_t next_launch_ = 0;
};

}  // namespace

model::Repairs replay_joined(const JoinedParts& parts, const model::Header& whole, model::Sink& sink) {
  Joiner joiner(parts, whole.topology.threads.size(), sink);
  const uint64_t too_deep = parts.inside != nullptr ? parts.inside->replay(joiner).too_deep : 0;
  model::Repairs repairs = joiner.finish(whole.duration);
  repairs.too_deep = too_deep;
  return repairs;
}

}  // namespace extrae::readers::nextflow
