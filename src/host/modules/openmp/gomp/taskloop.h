// A taskloop with libgomp's division into tasks. Left to itself, LLVM's runtime makes ten times as many, and
// runs iterations that do not exist if the loop is empty or counts down.
#pragma once

#include <cstdint>

namespace extrae::modules::gomp {

// With the arguments of GOMP_taskloop, for int64_t and uint64_t.
template <typename Index>
void run_taskloop(void (*body)(void*), void* data, void (*copy)(void*, void*), long size, long alignment,
                  unsigned flags, uint64_t tasks_or_grain, int priority, Index start, Index end, Index step);

}  // namespace extrae::modules::gomp
