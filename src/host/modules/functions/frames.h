// The instrumented calls that a thread is in. longjmp, and exceptions under clang, leave calls without
// telling us, so each frame has enough of the real stack to show later that it has gone.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "host/modules/functions/decisions.h"
#include "shared/platform/registers.h"

namespace extrae::functions {

struct Frame {
  uintptr_t function;
  uintptr_t call_site;
  const uintptr_t* stack;  // the function's stack pointer; stacks grow down
  uintptr_t hook_site;     // tells apart the functions that were inlined into one
  const Decision* decision;
  bool is_recorded;
  bool drops_callees;
};

// The stack is read only between frames this close, so that no guard page lies between them.
inline constexpr ptrdiff_t kMostWords = 4096 / sizeof(uintptr_t);

// A direct call saves its return address at the edge of the caller's frame.
inline bool is_called_directly(const uintptr_t* stack, uintptr_t call_site, const Frame& outer) {
  return stack < outer.stack &&
         (outer.stack - stack > kMostWords || outer.stack[platform::kReturnAddressWord] == call_site);
}

// Whether `inner`, which is being entered, runs inside `outer`. In doubt, yes.
inline bool is_inside(const Frame& inner, const Frame& outer) {
  if (inner.call_site == outer.call_site && inner.stack <= outer.stack) return true;  // inlined
  if (inner.stack >= outer.stack) return false;
  // If it does, its return address is saved somewhere below the other's frame.
  return is_called_directly(inner.stack, inner.call_site, outer) ||
         std::find(inner.stack, outer.stack, inner.call_site) != outer.stack;
}

// How many of the frames are still on the stack when `inner` is entered.
inline size_t count_alive(std::span<const Frame> frames, const Frame& inner) {
  size_t alive = frames.size();
  while (alive > 0 && !is_inside(inner, frames[alive - 1])) --alive;
  // One place cannot be entered twice at one depth.
  for (size_t index = alive; index > 0 && frames[index - 1].stack == inner.stack; --index) {
    if (frames[index - 1].hook_site == inner.hook_site) return index - 1;
  }
  return alive;
}

// The frame that an exit ends, or the size if there is none. Frames up to `highest` in the stack cannot
// be its callers, which settles it for a recursive function.
inline size_t find_exited(std::span<const Frame> frames, uintptr_t function, const uintptr_t* highest) {
  size_t found = frames.size();
  for (size_t index = frames.size(); index-- > 0;) {
    const bool has_found = found != frames.size();
    if (has_found && (frames[found].stack >= highest || frames[index].stack > highest)) break;
    if (frames[index].function == function) found = index;
  }
  return found;
}

}  // namespace extrae::functions
