// A run of which only totals were kept. Times are nanoseconds, and threads and tasks are indexes into the
// topology's. An event of type and value 0 stands for all those that found no room.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::model {

inline constexpr uint32_t kNoThread = UINT32_MAX;
inline constexpr uint32_t kNoParent = UINT32_MAX;

// The totals of one thread, or of a process's tracks. The same key may come again.
struct ProfilePart {
  struct Integers {
    uint32_t type = 0;
    bool is_other = false;  // all the types that found no room
    uint64_t count = 0;
    int64_t min = 0;
    int64_t max = 0;
    uint64_t sum = 0;  // with `high_sum`, of 128 bits
    int64_t high_sum = 0;
    // How its events were taken at some time, by what was known of it then.
    bool was_counter = false;
    bool was_slices = false;
    bool was_nested = false;
  };
  struct Reals {
    uint32_t type = 0;
    bool is_other = false;
    uint64_t count = 0;
    double min = 0;
    double max = 0;
    double sum = 0;
  };
  struct Times {
    uint64_t count = 0;
    uint64_t sum = 0;
    uint64_t min = 0;
    uint64_t max = 0;
  };
  struct Value {
    uint32_t thread = kNoThread;
    Event event;
    Times times;
    uint64_t innermost = 0;  // as the latest or innermost of its type
    uint64_t inclusive = 0;  // with recursion counted once
    bool is_timed = false;
    bool runs_here = true;  // unlike the routine of a thread that it creates
    bool is_in_paths = true;
    uint64_t unmeasured = 0;  // calls with no recorded end, which `times` counts but has no durations of
  };
  struct Path {
    uint32_t thread = kNoThread;
    uint32_t parent = kNoParent;  // an earlier one of this part
    Event event;
    uint64_t calls = 0;
    uint64_t exclusive = 0;
    bool is_beyond = false;  // too deep for the tree, or with no parent, without room in it
    bool runs_here = true;
  };
  struct State {
    uint32_t thread = kNoThread;
    uint32_t state = 0;
    uint64_t time = 0;
  };
  struct MpiMoment {
    uint32_t thread = 0;
    bool is_finalizing = false;  // the entry of MPI_Finalize, or else the return of MPI_Init
    uint64_t time = 0;
    uint64_t running = 0;  // for how long the thread had been
  };
  struct Site {
    bool is_known = true;
    Event call;  // type 0 for messages outside any call
    Event function;
    Event line;
    uint64_t calls = 0;
    uint64_t time = 0;
    uint64_t size = 0;  // asked of I/O and the heap
    uint64_t sent = 0;  // to collectives
    uint64_t messages = 0;
    uint64_t bytes = 0;
  };
  // One member's calls.
  struct Operation {
    uint32_t thread = kNoThread;
    Event call;
    uint64_t group_size = 0;
    uint64_t block_size = 0;
    Times times;
  };

  std::vector<Integers> integers;
  std::vector<Reals> reals;
  std::vector<Value> values;
  std::vector<Path> paths;
  std::vector<State> states;
  std::vector<MpiMoment> mpi_moments;
  std::vector<Site> sites;
  std::vector<Operation> operations;
};

// Either end is kNoTask if it is not known.
struct PairTraffic {
  uint32_t sender = kNoTask;
  uint32_t receiver = kNoTask;
  bool is_one_sided = false;
  uint64_t count = 0;
  uint64_t bytes = 0;
};

class Profile {
 public:
  virtual ~Profile() = default;
  // One at a time, so that memory does not grow with the number of processes.
  virtual void visit_parts(const std::function<void(const ProfilePart&)>& visit) = 0;
  virtual const std::vector<PairTraffic>& pairs() const = 0;
  // The rows that stand for any number of threads.
  virtual const std::vector<uint32_t>& pooled_threads() const = 0;
};

}  // namespace extrae::model
