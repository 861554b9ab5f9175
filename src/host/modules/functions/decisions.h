// What the rules make of each function. It is worked out at the first call, and then found without a lock.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "shared/platform/host_guard.h"
#include "shared/rules/arena.h"
#include "shared/rules/rules.h"

namespace extrae::functions {

using rules::Arena;
using rules::CallRule;
using rules::Names;
using rules::Rules;

// A rule that may apply to a function's calls.
struct CountedRule {
  const CallRule* rule = nullptr;
  CountedRule* next = nullptr;
  std::atomic<int64_t> calls{0};  // it orders nothing
};

struct Decision {
  std::atomic<uintptr_t> function{0};  // 0 once its library is unloaded
  Decision* next_in_bucket = nullptr;
  bool is_included = false;
  bool is_invisible = false;  // excluded, and of no concern to other calls
  CountedRule* counted_rules = nullptr;
  Decision* next_in_object = nullptr;
  Names names;  // kept only for rules about paths
};

// Stored with release once the decision is complete.
using Buckets = std::array<std::atomic<Decision*>, 65536>;
[[gnu::visibility("hidden")]] extern constinit Buckets buckets;

inline std::atomic<Decision*>& bucket_of(uintptr_t function) {
  return buckets[function / 16 % buckets.size()];
}

inline const Decision* find_decision(uintptr_t function) {
  const Decision* decision = bucket_of(function).load(std::memory_order_acquire);
  while (decision != nullptr && decision->function.load(std::memory_order_relaxed) != function)
    decision = decision->next_in_bucket;
  return decision;
}

// Null without memory.
const Decision* decide(uintptr_t function, const Rules& rules);
void forget_unloaded_functions();

// Holds the module's one lock, with signals blocked and errno kept.
class LockedArena {
 public:
  LockedArena();
  ~LockedArena();
  LockedArena(const LockedArena&) = delete;
  LockedArena& operator=(const LockedArena&) = delete;

  Arena& operator*() const;
  static void reset_in_child();

 private:
  platform::HostGuard guard_;
};

// For other rules. The old decisions stay in memory, since threads may be looking at them.
void forget_decisions(const LockedArena& proof_of_lock);

}  // namespace extrae::functions
