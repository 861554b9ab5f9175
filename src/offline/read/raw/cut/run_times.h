// Chooses a stretch of a run before anything is merged. Times are nanoseconds from the start of what the run
// has kept, as in its trace.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/read/raw/cut/process_clock.h"
#include "offline/read/raw/files/indexed_run.h"

namespace extrae::raw {

struct Moment {
  uint64_t clock_domain;
  uint64_t monotonic_ns;
  uint64_t wall_ns;

  static Moment now();
};

// Records up to a moment before the files were read are there for all threads; later ones only for some.
void end_running_processes(IndexedRun& run, const Moment& moment);

// Replaces each file's limit of age by the start that it gives.
void apply_max_ages(IndexedRun& run);

class RunTimes {
 public:
  // Applies the limits of age.
  explicit RunTimes(IndexedRun& run);

  uint64_t start_wall_ns() const;
  uint64_t end_wall_ns() const;
  uint64_t duration() const { return end_ - origin_; }
  // By the nearest anchor, since the wall clock may have been set. 0 if it is before the start.
  uint64_t time_at_wall(uint64_t wall_ns) const;

  // Narrows what each file keeps, and removes those that are wholly outside. Throws if that is all of them.
  void keep(uint64_t from, uint64_t to) &&;

 private:
  struct Process {
    ProcessClock clock;
    int64_t offset;  // from its monotonic clock to the one of all hosts
    int64_t begin;
    int64_t end;
  };

  IndexedRun& run_;
  std::vector<Process> processes_;  // as the run's files
  int64_t origin_ = INT64_MAX;
  int64_t end_ = INT64_MIN;
  int64_t end_wall_ = 0;
};

}  // namespace extrae::raw
