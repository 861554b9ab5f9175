// What a region does, for the analyses and formats that care. A region of the program's own has the defaults.
#pragma once

#include <cstdint>

#include "shared/format/pattern.h"

namespace extrae::model {

// The library whose calls a category holds.
enum class Paradigm : uint8_t { kNone, kMpi, kShmem, kUpc, kIo, kHeap, kPthread, kProcess, kOpenMp };

constexpr bool is_communication(Paradigm paradigm) {
  return paradigm >= Paradigm::kMpi && paradigm <= Paradigm::kUpc;
}

constexpr const char* communication_name(Paradigm paradigm) {
  if (paradigm == Paradigm::kMpi) return "MPI";
  return paradigm == Paradigm::kShmem ? "OpenSHMEM" : "UPC";
}

using format::Pattern;

// The part of a library of communication that a call belongs to.
enum class Family : uint8_t { kNone, kPointToPoint, kCollective, kOneSided, kFileData, kFileMetadata };

// Which of the collectives of one pattern it is, as MPI_Gatherv, MPI_Alltoallw, MPI_Reduce_scatter_block and
// MPI_Exscan differ from the plain ones.
enum class Variant : uint8_t { kPlain, kVector, kGeneral, kBlock, kExclusive };

enum class Atomic : uint8_t {
  kNone,
  kAccumulate,
  kIncrement,
  kFetchAndAccumulate,
  kFetchAndAdd,
  kFetchAndIncrement,
  kSwap,
  kCompareAndSwap,
};

// Whether a call waits for the other members of its group.
enum class Wait : uint8_t {
  kForNone,
  kForSome,  // as in a broadcast, whose root may leave first
  kForAll,
};

// What it does to the flow of control.
enum class Action : uint8_t {
  kNone,
  kInit,  // of a library of communication
  kFinalize,
  kPostReceive,
  kProbe,
  kComplete,  // waits for requests
  kBurst,     // computation between calls that were not recorded
  kCreateThread,
  kThreadRoutine,
  kExitThread,
  kJoinThread,
  kLock,
  kUnlock,
  kSignal,
  kConditionWait,  // also on a semaphore or a futex
  kThreadBarrier,
  kWaitForChild,
  kSpanWork,
  kFork,  // this and the next five are OpenMP's
  kParallelWork,
  kTask,
  kTaskWait,
  kTeamBarrier,
  kTeamJoin,
  kWorkflowProcess,  // as long as the one task that lies inside it
  kWorkflowTask,
};

struct Role {
  Pattern pattern = Pattern::kNone;
  Family family = Family::kNone;
  Variant variant = Variant::kPlain;
  Atomic atomic = Atomic::kNone;
  Wait wait = Wait::kForNone;
  Action action = Action::kNone;
  bool is_nonblocking = false;       // of a collective
  bool completes_transfers = false;  // of a barrier

  bool operator==(const Role&) const = default;
};

}  // namespace extrae::model
