// The locations that one member of a team writes: those of every n-th task, from the task of its rank.
// Those of the threads are numbered first, and then those of each thread's counters in the same order.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "offline/io/team.h"
#include "offline/model/trace.h"

namespace extrae::writers::otf2 {

class Share {
 public:
  Share(const model::Topology& topology, io::Team& team);

  bool has(uint32_t location) const { return is_own_[location]; }
  uint32_t thread_count() const { return static_cast<uint32_t>(is_own_.size() / 2); }
  io::Team& team() const { return team_; }

  // Fills in the entries of the other members' locations.
  std::vector<uint64_t> complete(std::vector<uint64_t> by_location) const;

  // Moves the files in each member's directory of locations to the leader's. Errors name `shown_path`.
  void hand_over(const std::filesystem::path& locations, const std::filesystem::path& shown_path) const;

 private:
  io::Team& team_;
  std::vector<bool> is_own_;
};

}  // namespace extrae::writers::otf2
