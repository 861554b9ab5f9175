// What the beginnings and ends of regions share: which path they take, and the thread's innermost call.
#pragma once

#include <cstdint>
#include <utility>

#include "extrae/detail/scopes.h"
#include "host/api/module_calls.h"
#include "host/runtime/region_filter.h"
#include "host/runtime/thread_state.h"

namespace extrae::api {

enum class Path : uint8_t { kNone, kFast, kSlow };

[[gnu::always_inline]] inline Path path_to_end(extrae_region_t region) {
  if (!runtime::needs_check(region)) [[likely]] {
    return Path::kFast;
  }
  if (runtime::is_excluded(region)) return Path::kNone;
  return has_counters() ? Path::kSlow : Path::kFast;
}

// A category stops only beginnings, so that a switch never parts the two ends of a call.
[[gnu::always_inline]] inline Path path_to_begin(extrae_region_t region) {
  if (!runtime::needs_check(region)) [[likely]] {
    return Path::kFast;
  }
  if (!runtime::may_begin(region)) return Path::kNone;
  return has_counters() ? Path::kSlow : Path::kFast;
}

// A scope has the id of its call in the lower half, and above it that of the scope around it. So one that
// ends in turn is known by one comparison, and needs no more than a plain leave.
[[gnu::always_inline]] inline extrae_scope_t push_scope(runtime::ThreadState& thread, uint32_t call) {
  return call | uint64_t{std::exchange(thread.innermost_call, call)} << 32;
}

inline uint32_t call_of(extrae_scope_t scope) { return static_cast<uint32_t>(scope); }
inline uint32_t outer_call_of(extrae_scope_t scope) { return static_cast<uint32_t>(scope >> 32); }
// False for 0, and for a scope that was skipped.
inline bool is_recorded(extrae_scope_t scope) { return EXTRAE_IS_RECORDED_(scope); }

}  // namespace extrae::api
