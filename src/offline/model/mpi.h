// What a recording knows about MPI beyond a Paraver trace. OpenSHMEM and UPC use the same terms. Tasks are
// indexes into the topology's.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "offline/model/definitions.h"

namespace extrae::model {

inline constexpr uint32_t kNoCommunicator = UINT32_MAX;
inline constexpr uint32_t kNoTask = UINT32_MAX;

struct Grid {
  std::vector<uint32_t> sizes;
  std::vector<uint32_t> periods;                          // 1 where the dimension wraps round
  std::map<uint32_t, std::vector<uint32_t>> coordinates;  // by task
};

struct MpiCommunicator {
  uint32_t application = 0;
  uint32_t group = 0;
  std::optional<uint32_t> other_group{};  // of an intercommunicator
  bool is_world = false;
  std::optional<Grid> grid{};
};

struct Mpi {
  // Tasks in order of rank, without those that the trace lacks.
  std::vector<std::vector<uint32_t>> groups;
  std::vector<MpiCommunicator> communicators;
  // In a stretch of a run, how many of a task's first calls of a collective lack another member's part. By
  // task, the attribute that names the group, and the call's id.
  using UnpairedCalls = std::map<std::tuple<uint32_t, int64_t, int64_t>, uint64_t>;
  UnpairedCalls unpaired_calls{};
};

// One thread's part in a collective, or a one-sided transfer that it began.
struct Operation {
  uint32_t thread = 0;
  bool is_collective = false;
  Region call{};
  uint32_t communicator = 0;
  uint32_t peer = kNoTask;  // the root or the target
  uint32_t window = 0;      // among those of the communicator
  uint64_t begin = 0;       // of the call
  uint64_t end = 0;
  uint64_t sent = 0;
  uint64_t received = 0;
};

}  // namespace extrae::model
