#include "offline/analyse/filter/target_ranks.h"

#include <algorithm>

#include "shared/format/catalogue.h"

namespace extrae::filter {

TargetRanks::TargetRanks(const model::Topology& topology, const Renumbering& numbers) : topology_(topology) {
  if (std::ranges::find(numbers.tasks, kDropped) == numbers.tasks.end()) return;
  worlds_.resize(topology.tasks.back().application + 1);
  for (uint32_t task = 0; task < topology.tasks.size(); ++task)
    worlds_[topology.tasks[task].application].push_back(numbers.tasks[task]);
  for (Ranks& world : worlds_) count_up(world);
  for (const model::Communicator& communicator : topology.communicators) {
    const Ranks& world = worlds_[communicator.application];
    Ranks ranks;
    for (const uint32_t task : communicator.tasks)
      ranks.push_back(task < world.size() ? world[task] : kDropped);
    count_up(ranks);
    communicators_[{communicator.application, communicator.id}] = std::move(ranks);
  }
}

// The call's communicator follows its target. Without one, readers take the world.
const TargetRanks::Ranks& TargetRanks::ranks_for(uint32_t application,
                                                 std::span<const model::Event> rest) const {
  const auto next = std::ranges::find_if(rest, [](model::Event event) {
    return event.type == format::kCommunicatorType || event.type == format::kTargetRankType ||
           model::is_call_type(event.type);
  });
  const auto listed = next != rest.end() && next->type == format::kCommunicatorType
                          ? communicators_.find({application, next->value})
                          : communicators_.end();
  return listed != communicators_.end() ? listed->second : worlds_[application];
}

size_t TargetRanks::renumber(uint32_t thread, std::vector<model::Event>& events) const {
  if (worlds_.empty()) return 0;
  const uint32_t application = topology_.tasks[topology_.threads[thread].task].application;
  size_t kept = 0;
  for (size_t index = 0; index < events.size(); ++index) {
    model::Event event = events[index];
    if (event.type == format::kTargetRankType) {
      const Ranks& ranks = ranks_for(application, std::span(events).subspan(index + 1));
      if (const auto rank = static_cast<uint64_t>(event.value); rank < ranks.size()) {
        if (ranks[rank] == kDropped) continue;
        event.value = ranks[rank];
      }
    }
    events[kept++] = event;
  }
  const size_t gone = events.size() - kept;
  events.resize(kept);
  return gone;
}

}  // namespace extrae::filter
