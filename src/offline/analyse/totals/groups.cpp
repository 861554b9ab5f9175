#include "offline/analyse/totals/groups.h"

namespace extrae::report {

Groups::Groups(const model::Topology& topology) : topology_(topology) {
  for (uint32_t task = 0; task < topology.tasks.size(); ++task) {
    Group& all = applications_[topology.tasks[task].application];
    all.tasks.push_back(task);
    ++all.size;
  }
  for (const model::Communicator& communicator : topology.communicators) {
    const std::vector<uint32_t>& all = applications_[communicator.application].tasks;
    Group group{{}, std::max(communicator.tasks.size(), communicator.tasks_as_listed.size())};
    for (const uint32_t task : communicator.tasks) {
      if (task < all.size()) group.tasks.push_back(all[task]);
    }
    if (!group.tasks.empty()) listed_[{communicator.application, communicator.id}] = std::move(group);
  }
  std::map<std::pair<uint32_t, int64_t>, Group> joined;
  for (const model::Intercommunicator& link : topology.intercommunicators) {
    const auto first = listed_.find({link.application, link.communicators[0]});
    const auto second = listed_.find({link.application, link.communicators[1]});
    if (first == listed_.end() || second == listed_.end()) continue;
    Group& both = joined[{link.application, link.id}] = first->second;
    both.tasks.insert(both.tasks.end(), second->second.tasks.begin(), second->second.tasks.end());
    both.size += second->second.size;
  }
  listed_.merge(joined);
}

const Group& Groups::of(uint32_t task, std::optional<int64_t> id) const {
  const uint32_t application = topology_.tasks[task].application;
  const auto listed = id ? listed_.find({application, *id}) : listed_.end();
  return listed != listed_.end() ? listed->second : applications_.at(application);
}

}  // namespace extrae::report
