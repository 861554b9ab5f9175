// Decides which runtime gets the calls of this process.
//
// That is LLVM's, unless the loaded code needs an entry point that it lacks. If such code is loaded later,
// the process changes to libgomp for good, and regions that have begun on LLVM's runtime end there.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "host/modules/openmp/gomp/entry_points.h"

namespace extrae::modules::gomp {

// Null where each call has to ask choose_target. A release store publishes the runtimes' tables.
extern constinit std::array<std::atomic<void*>, kEntryPoints.size()> targets;
void* choose_target(size_t entry);

// The bodies of recent regions, whose libraries have been checked.
extern constinit std::array<std::atomic<uintptr_t>, 256> checked_bodies;
void check_new_libraries();

// The openmp module's function that takes the outlined body of the next construct. Null while no tool would
// hear of that construct. The store of `targets` publishes it.
extern constinit std::atomic<void (*)(uintptr_t)> body_listener;

[[gnu::always_inline]] inline void announce_body(uintptr_t body) {
  if (auto* listener = body_listener.load(std::memory_order_relaxed)) listener(body);
}

[[gnu::always_inline]] inline void* target_of(size_t entry, uintptr_t first_argument) {
  if (kEntryPoints[entry].route == Route::kRegion) {
    auto& checked = checked_bodies[first_argument / 16 % checked_bodies.size()];
    if (checked.load(std::memory_order_acquire) != first_argument) [[unlikely]] {
      check_new_libraries();
      checked.store(first_argument, std::memory_order_release);
    }
    announce_body(first_argument);
  }
  void* target = targets[entry].load(std::memory_order_acquire);
  return target != nullptr ? target : choose_target(entry);
}

}  // namespace extrae::modules::gomp
