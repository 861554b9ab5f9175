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

  // For one record of the input's thread. Takes out the targets that are gone, and returns how many.
  size_t renumber(uint32_t thread, std::vector<model::Event>& events) const;

 private:
  using Ranks = std::vector<uint32_t>;  // the new one for each old one, or kDropped

  const Ranks& ranks_for(uint32_t application, std::span<const model::Event> rest) const;

  const model::Topology& topology_;
  std::vector<Ranks> worlds_;  // by application; empty if all tasks stay
  std::map<std::pair<uint32_t, int64_t>, Ranks> communicators_;
};

}  // namespace extrae::filter
