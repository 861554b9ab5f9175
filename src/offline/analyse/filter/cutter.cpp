#include "offline/analyse/filter/cutter.h"

#include <algorithm>

namespace extrae::filter {

uint64_t Cutter::moved(uint64_t time) const {
  return std::clamp(time, plan_.window.from, plan_.window.to) - plan_.window.from;
}

void Cutter::state(const model::State& state) {
  events_.reach(state.begin);
  const Window& window = plan_.window;
  const uint32_t thread = plan_.numbers.threads[state.location.thread];
  const bool meets_window = state.begin < window.from ? state.end > window.from : window.holds(state.begin);
  if (!plan_.choice.keeps_states || thread == kDropped || !meets_window) return;
  ++counts_.states;
  sink_.state({{thread, state.location.cpu}, moved(state.begin), moved(state.end), state.state});
}

void Cutter::message(const model::Message& message) {
  events_.reach(message.departed);
  const Window& window = plan_.window;
  model::Message kept = message;
  kept.sender.thread = plan_.numbers.threads[message.sender.thread];
  kept.receiver.thread = plan_.numbers.threads[message.receiver.thread];
  const auto [first, last] = std::minmax(message.sent, message.received);
  if (!plan_.choice.keeps_messages || last < window.from || window.is_over_at(first)) return;
  if (kept.sender.thread == kDropped || kept.receiver.thread == kDropped) {
    counts_.messages_with_dropped_tasks += kept.sender.thread != kept.receiver.thread ? 1 : 0;
    return;
  }
  if (!window.holds(first) || !window.holds(last)) {
    ++counts_.messages_across_edges;
    return;
  }
  for (uint64_t* time : {&kept.sent, &kept.received, &kept.departed, &kept.awaited}) *time = moved(*time);
  if (kept.communicator != model::kNoCommunicator)
    kept.communicator = plan_.numbers.communicators[kept.communicator];
  ++counts_.messages;
  sink_.message(kept);
}

// Readers pair the parts of collectives by counting, so all of one must go if any does.
bool Cutter::is_whole(const model::MpiOperation& collective, bool is_kept) {
  const uint64_t task = plan_.input.topology.threads[collective.thread].task;
  const uint64_t number = collectives_[task << 32 | collective.communicator]++;
  std::vector<bool>& broken = plan_.broken_collectives[collective.communicator];
  if (number >= broken.size()) broken.resize(number + 1);
  if (!is_kept) broken[number] = true;
  return !broken[number];
}

void Cutter::mpi_operation(const model::MpiOperation& operation) {
  static_assert(kDropped == model::kNoTask && kDropped == model::kNoCommunicator);
  model::MpiOperation kept = operation;
  kept.thread = plan_.numbers.threads[operation.thread];
  kept.communicator = plan_.numbers.communicators[operation.communicator];
  if (operation.peer != model::kNoTask) kept.peer = plan_.numbers.tasks[operation.peer];
  if (kept.thread == kDropped || kept.communicator == kDropped) return;
  const model::ParadigmInfo& paradigm = info(operation.paradigm);
  const uint32_t type = operation.is_collective ? paradigm.collective_type : paradigm.one_sided_type;
  const bool is_kept = plan_.window.holds(operation.begin) && plan_.window.holds(operation.end) &&
                       events_.keeps_call(operation.thread, type, operation.begin);
  // Without its root a collective is none that MPI knows, and without its target a transfer is none.
  const bool has_lost_peer = operation.peer != model::kNoTask && kept.peer == kDropped;
  if (operation.is_collective ? !is_whole(operation, is_kept && !has_lost_peer) : !is_kept || has_lost_peer)
    return;
  kept.begin = moved(operation.begin);
  kept.end = moved(operation.end);
  sink_.mpi_operation(kept);
}

}  // namespace extrae::filter
