#include "offline/analyse/filter/target_ranks.h"

#include <algorithm>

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

bool TargetRanks::renumber(uint32_t thread, model::Attributes of_call, model::Attribute& attribute) const {
  auto* rank = std::get_if<int64_t>(&attribute.value);
  if (worlds_.empty() || attribute.key->meaning != model::Key::Meaning::kTarget || rank == nullptr)
    return true;
  const uint32_t application = topology_.tasks[topology_.threads[thread].task].application;
  const auto* group = model::find_attribute<int64_t>(of_call, model::Key::Meaning::kGroup);
  const auto listed = group != nullptr ? communicators_.find({application, *group}) : communicators_.end();
  const Ranks& ranks = listed != communicators_.end() ? listed->second : worlds_[application];
  if (static_cast<uint64_t>(*rank) >= ranks.size()) return true;
  *rank = ranks[*rank];
  return *rank != kDropped;
}

}  // namespace extrae::filter
