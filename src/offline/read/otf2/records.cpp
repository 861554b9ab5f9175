#include "offline/read/otf2/records.h"

#include "offline/classic/imported_types.h"
#include "offline/model/open_slices.h"

namespace extrae::readers::otf2 {
namespace {

class StepPlayer {
 public:
  StepPlayer(size_t thread_count, classic::Definitions& definitions, model::Sink& sink)
      : definitions_(definitions), sink_(sink), slices_(thread_count, sink) {}

  void play(const Step& step, uint64_t time) {
    classic::Definitions::Use& use = definitions_.use(step.type);
    const model::Location location{step.thread};
    const double real = classic::real_value(step.value);
    if (step.kind == Step::Kind::kAttribute) {
      if (definitions_.key(use).value_type != model::ValueType::kReal || std::isfinite(real))
        attributes_.push_back(definitions_.attribute(use, step.value));
      return;
    }
    if (step.kind == Step::Kind::kMetric) {
      const model::Metric& metric = definitions_.metric(use);
      const bool is_real = metric.value_type == model::ValueType::kReal;
      if (!is_real || std::isfinite(real))
        sink_.metric(location, time, metric, is_real ? model::Number(real) : step.value);
      return;
    }
    const model::Region region{&definitions_.category(use), step.value};
    if (step.kind == Step::Kind::kBegin) {
      slices_.begin(location, time, region, attributes_);
    } else if (step.kind != Step::Kind::kInstant) {
      for (const model::Attribute& attribute : attributes_)
        slices_.annotate(location, time, *region.category, attribute);
      if (step.kind != Step::Kind::kAnnotation)
        slices_.end(*region.category, {location, time, step.kind == Step::Kind::kEnd});
    } else if (classic::is_sampled_function(step.type)) {
      sink_.sample(location, time, region, attributes_);
    } else {
      sink_.instant(location, time, region, attributes_);
    }
    attributes_.clear();
  }

  model::Repairs finish(uint64_t time) { return slices_.finish(time); }

 private:
  classic::Definitions& definitions_;
  model::Sink& sink_;
  model::OpenSlices slices_;
  std::vector<model::Attribute> attributes_;
};

}  // namespace

// As MPI does: the n-th send of a channel goes to the n-th receive that was posted.
uint64_t Records::finish() {
  sends_.finish();
  receives_.finish();
  uint64_t unmatched = sends_.size() + receives_.size();
  io::SpillSorter<MessageEnd>::Reader receives(receives_);
  std::optional<Position> cancelled;
  for (io::SpillSorter<MessageEnd>::Reader sends(sends_); sends.peek() != nullptr; sends.pop()) {
    const MessageEnd& send = *sends.peek();
    if (send.is_cancellation) cancelled = send.posted;
    if (cancelled == send.posted) {
      --unmatched;
      continue;
    }
    while (receives.peek() != nullptr && receives.peek()->channel < send.channel) receives.pop();
    const MessageEnd* receive = receives.peek();
    if (receive == nullptr || receive->channel != send.channel) continue;
    arrows_.add({next_order(send.end),
                 {.sender = {send.thread},
                  .receiver = {receive->thread},
                  .sent = send.begin - earliest,
                  .received = receive->end - earliest,
                  .departed = send.end - earliest,
                  .awaited = receive->begin - earliest,
                  .size = send.size,
                  .tag = send.is_flow ? 0 : send.tag,
                  .is_flow = send.is_flow,
                  .communicator = send.communicator}});
    unmatched -= 2;
    receives.pop();
  }
  steps_.finish();
  states_.finish();
  arrows_.finish();
  operations_.finish();
  return unmatched;
}

model::Repairs Records::replay(const model::Header& header, classic::Definitions& definitions,
                               model::Sink& sink, io::Progress& progress, uint64_t bytes) const {
  decltype(states_)::Reader states(states_);
  decltype(arrows_)::Reader arrows(arrows_);
  decltype(operations_)::Reader operations(operations_);
  // At one time, states come first, then steps, then arrows.
  const auto reach = [&](uint64_t time) {
    while (true) {
      const uint64_t state_due = states.peek() != nullptr ? states.peek()->position.time : UINT64_MAX;
      const uint64_t arrow_due = arrows.peek() != nullptr ? arrows.peek()->position.time + 1 : UINT64_MAX;
      if (std::min(state_due, arrow_due) > time) return;
      if (arrow_due <= state_due) {
        sink.arrow(arrows.peek()->record);
        arrows.pop();
        continue;
      }
      const model::State& state = states.peek()->record;
      if (state.end > earliest)
        sink.state(
            {state.location, std::max(state.begin, earliest) - earliest, state.end - earliest, state.state});
      states.pop();
    }
  };

  constexpr uint64_t kStepsForEachAdvance = 65536;
  progress.begin_replay(bytes);
  StepPlayer player(header.topology.threads.size(), definitions, sink);
  uint64_t played = 0;
  for (decltype(steps_)::Reader steps(steps_); steps.peek() != nullptr; steps.pop()) {
    const Step& step = *steps.peek();
    reach(step.position.time);
    for (; operations.peek() != nullptr && operations.peek()->position <= step.position; operations.pop()) {
      model::Operation operation = operations.peek()->record.operation;
      operation.call = definitions.region(operations.peek()->record.call);
      operation.begin -= earliest;
      operation.end = step.position.time - earliest;
      sink.operation(operation);
    }
    player.play(step, step.position.time - earliest);
    if (++played % kStepsForEachAdvance == 0) progress.advance(bytes * kStepsForEachAdvance / steps_.size());
  }
  reach(latest + 1);
  return player.finish(header.duration);
}

}  // namespace extrae::readers::otf2
