// The n-th collective of each member is the same one, and a cut has left out more of some members' than of
// others'. This finds those that are still there in all.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <tuple>
#include <vector>

#include "offline/read/raw/definitions/communicators.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

class CutCollectives {
 public:
  // A `collective` or a `skipped_collectives`.
  void count(const Communicators& communicators, uint32_t task, const Record& record);
  // Fills in `mpi.unpaired_calls`.
  void finish(const std::vector<Source>& sources, model::Mpi& mpi);

  // `number` counts the task's collectives on that communicator in the trace, from 0.
  bool is_whole(uint32_t task, uint32_t communicator, uint64_t number) const;

 private:
  struct Counts {
    uint64_t before = 0;
    uint64_t inside = 0;
    uint64_t after = 0;
    // From align(): those inside from `first` up to `end` are whole.
    uint64_t first = 0;
    uint64_t end = 0;
  };
  using Members = std::map<uint32_t, Counts>;  // by task

  void align(Members& members) const;

  std::map<uint32_t, Members> by_communicator_;
  std::map<std::pair<int64_t, int64_t>, Members> by_call_;  // and first by the group's id in Paraver
  std::set<uint32_t> overwritten_;                          // tasks
  std::set<uint32_t> unfinished_;
};

}  // namespace extrae::raw
