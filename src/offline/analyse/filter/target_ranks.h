// A one-sided call names its target by rank, and ranks change when a communicator loses members.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "offline/analyse/filter/task_selection.h"
#include "offline/model/trace.h"

namespace extrae::filter {

class TargetRanks {
 public:
  // The topology is the input's, and must outlive it.
  TargetRanks(const model::Topology& topology, const Renumbering& numbers);

  // For an attribute of a call on the input's thread. False if it is a target that is gone.
  bool renumber(uint32_t thread, model::Attributes of_call, model::Attribute& attribute) const;

 private:
  using Ranks = std::vector<uint32_t>;  // the new one for each old one, or kDropped

  const model::Topology& topology_;
  std::vector<Ranks> worlds_;  // by application; empty if all tasks stay
  std::map<std::pair<uint32_t, int64_t>, Ranks> communicators_;
};

}  // namespace extrae::filter
