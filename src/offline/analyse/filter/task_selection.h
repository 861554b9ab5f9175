// A trace's tasks narrowed to the chosen ones, with everything that refers to them renumbered.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <utility>
#include <vector>

#include "offline/analyse/filter/choice.h"
#include "offline/model/trace.h"

namespace extrae::filter {

inline constexpr uint32_t kDropped = UINT32_MAX;

// The new index for each old one, or kDropped.
struct Renumbering {
  std::vector<uint32_t> tasks;
  std::vector<uint32_t> threads;
  std::vector<uint32_t> communicators;  // of Header::mpi
};

// Changes the header's topology and MPI. No ranges choose all. Throws Refusal for a task that it lacks.
Renumbering select_tasks(std::span<const Range> chosen, model::Header& header);

// A one-sided call names its target by rank, and ranks change when a communicator loses members.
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
