// States, arrows and operations.
#include "offline/analyse/filter/cutter.h"

#include <algorithm>

namespace extrae::filter {

uint64_t Cutter::moved_time(uint64_t time) const { return plan_.window.clamp(time) - plan_.window.from; }

void Cutter::state(const model::State& state) {
  reach(state.begin);
  const uint32_t thread = plan_.numbers.threads[state.location.thread];
  if (!plan_.choice.keeps_states || thread == kDropped || !plan_.window.meets(state.begin, state.end)) return;
  ++counts_.states;
  sink_.state({{thread, state.location.cpu}, moved_time(state.begin), moved_time(state.end), state.state});
}

void Cutter::arrow(const model::Arrow& message) {
  reach(message.departed);
  const Window& window = plan_.window;
  model::Arrow kept = message;
  kept.sender.thread = plan_.numbers.threads[message.sender.thread];
  kept.receiver.thread = plan_.numbers.threads[message.receiver.thread];
  const auto [first, last] = std::minmax(message.sent, message.received);
  if (!plan_.choice.keeps_messages || last < window.from || window.is_over_at(first)) return;
  if (kept.sender.thread == kDropped || kept.receiver.thread == kDropped) {
    counts_.messages_with_dropped_tasks += kept.sender.thread != kept.receiver.thread ? 1 : 0;
    return;
  }
  if (plan_.choice.is_for_totals ? !window.holds(message.sent) : !window.covers(first, last)) {
    ++counts_.messages_across_edges;
    return;
  }
  // It comes after the slices of its time, and its call is among them.
  if (plan_.choice.is_for_totals && phase_ == Phase::kBefore) open_window();
  for (uint64_t* time : {&kept.sent, &kept.received, &kept.departed, &kept.awaited})
    *time = moved_time(*time);
  if (kept.communicator != model::kNoCommunicator)
    kept.communicator = plan_.numbers.communicators[kept.communicator];
  ++counts_.messages;
  sink_.arrow(kept);
}

// Readers pair the parts of collectives by counting, so all of one must go if any does.
bool Cutter::is_whole(const model::Operation& collective, bool is_kept) {
  const uint64_t task = plan_.input.topology.threads[collective.thread].task;
  const uint64_t number = collectives_[task << 32 | collective.communicator]++;
  std::vector<bool>& broken = plan_.broken_collectives[collective.communicator];
  if (number >= broken.size()) broken.resize(number + 1);
  if (!is_kept) broken[number] = true;
  return !broken[number];
}

void Cutter::operation(const model::Operation& operation) {
  static_assert(kDropped == model::kNoTask && kDropped == model::kNoCommunicator);
  model::Operation kept = operation;
  kept.thread = plan_.numbers.threads[operation.thread];
  kept.communicator = plan_.numbers.communicators[operation.communicator];
  if (operation.peer != model::kNoTask) kept.peer = plan_.numbers.tasks[operation.peer];
  if (kept.thread == kDropped || kept.communicator == kDropped) return;
  reach(operation.end);
  const bool is_kept = plan_.window.covers(operation.begin, operation.end) && keeps_call(operation);
  // Without its root a collective is none that MPI knows, and without its target a transfer is none.
  const bool has_lost_peer = operation.peer != model::kNoTask && kept.peer == kDropped;
  if (operation.is_collective ? !is_whole(operation, is_kept && !has_lost_peer) : !is_kept || has_lost_peer)
    return;
  kept.begin = moved_time(operation.begin);
  kept.end = moved_time(operation.end);
  sink_.operation(kept);
}

}  // namespace extrae::filter
