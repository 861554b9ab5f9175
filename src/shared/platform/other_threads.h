// What the kernel says about this process's other threads.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "shared/platform/numbered_entries.h"
#include "shared/platform/process_facts.h"

namespace extrae::platform {

// With the main thread, also after it has ended. 0 without /proc.
size_t count_threads();

// Calls is_done(id) for each thread but the caller, until it returns true. False if they cannot be listed.
template <typename Visitor>
bool search_other_threads(Visitor is_done) {
  const auto self = static_cast<pid_t>(this_thread_id());
  return search_numbered_entries(
      "/proc/self/task", [&](pid_t thread, int /*list*/) { return thread != self && is_done(thread); });
}

enum class Counted : uint8_t {
  kAlive,
  kAbleToRun,  // without those that wait, with no time limit, for another thread or for a signal
};

// Whether there are more than `spared` of them. False if /proc does not tell.
bool has_other_threads(Counted counted, unsigned spared);

}  // namespace extrae::platform
