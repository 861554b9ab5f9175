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
struct Allowance {
  const CallRule* rule = nullptr;
  Allowance* next = nullptr;
  std::atomic<int64_t> calls{0};  // it orders nothing
};

struct Verdict {
  std::atomic<uintptr_t> function{0};  // 0 once its library is unloaded
  Verdict* next_in_bucket = nullptr;
  bool is_included = false;
  bool is_invisible = false;  // excluded, and of no concern to other calls
  Allowance* allowances = nullptr;
  Verdict* next_in_object = nullptr;
  Names names;  // kept only for rules about paths
};

// Stored with release once the verdict is complete.
using Buckets = std::array<std::atomic<Verdict*>, 65536>;
[[gnu::visibility("hidden")]] extern constinit Buckets buckets;

inline std::atomic<Verdict*>& bucket_of(uintptr_t function) {
  return buckets[function / 16 % buckets.size()];
}

inline const Verdict* find_verdict(uintptr_t function) {
  const Verdict* verdict = bucket_of(function).load(std::memory_order_acquire);
  while (verdict != nullptr && verdict->function.load(std::memory_order_relaxed) != function)
    verdict = verdict->next_in_bucket;
  return verdict;
}

// Null without memory.
const Verdict* decide(uintptr_t function, const Rules& rules);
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

// For other rules. The old verdicts stay in memory, since threads may be looking at them.
void forget_verdicts(const LockedArena& proof_of_lock);

}  // namespace extrae::functions
