// The communicators that events name, as tasks of the topology.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::report {

struct Group {
  std::vector<uint32_t> tasks;  // in order of rank; both sides of an intercommunicator
  uint64_t size = 0;            // with the members that the trace lacks
};

class Groups {
 public:
  explicit Groups(const model::Topology& topology) : topology_(topology) {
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

  // With no id, or one that names nothing, it is all the tasks of that one's application.
  const Group& of(uint32_t task, std::optional<int64_t> id) const {
    const uint32_t application = topology_.tasks[task].application;
    const auto listed = id ? listed_.find({application, *id}) : listed_.end();
    return listed != listed_.end() ? listed->second : applications_.at(application);
  }

 private:
  const model::Topology& topology_;
  std::map<uint32_t, Group> applications_;
  std::map<std::pair<uint32_t, int64_t>, Group> listed_;  // by application and id
};

}  // namespace extrae::report
