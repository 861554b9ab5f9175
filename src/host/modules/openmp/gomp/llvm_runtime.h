// Starts LLVM's runtime in the state that libgomp is in, and again in a forked child.
#pragma once

#include <sched.h>

#include "host/modules/openmp/gomp/entry_points.h"

namespace extrae::modules::gomp {

// Null, with the reason in dlerror, if there is none.
void* open_llvm_runtime();
// Both runtimes' functions must have been found.
void start_llvm_runtime();

inline constexpr unsigned kMonotonic = 1U << 31;

// The control variables of the calling thread that a program can set.
struct Controls {
  int threads = 1;
  int is_dynamic = 0;
  int active_levels = 1;
  unsigned schedule = 0;
  int chunk = 0;
};

Controls read_controls(const Runtime& runtime);
void write_controls(const Runtime& runtime, const Controls& controls);

// Of one of libgomp's places.
cpu_set_t cpus_of_place(int place);

}  // namespace extrae::modules::gomp
