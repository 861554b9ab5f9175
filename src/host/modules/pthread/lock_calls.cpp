#include "host/modules/pthread/lock_calls.h"

#include "host/modules/support/callers.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/module_hooks.h"
#include "host/modules/support/preparation.h"
#include "shared/format/catalogue.h"
#include "shared/platform/loaded_object.h"

namespace extrae::modules::pthread {
namespace {

// The threads in recorded waits, by the hash of their object. A waiter is counted before its real call
// begins, so a release that does not see it is one that the call need not wait for.
constinit std::array<std::atomic<uint32_t>, 4096> waiters{};

constinit Callers callers;  // `preparing` publishes it
constinit OncePerRun preparing;

using LockBatch = Batch<12 + Callers::kWords>;

uintptr_t address_of(const void* object) { return reinterpret_cast<uintptr_t>(object); }

std::atomic<uint32_t>& waiters_for(const void* object) {
  return waiters[address_of(object) * 0x9E3779B97F4A7C15 >> 52];
}

std::atomic<uint32_t>& condition_waiters_for(const void* mutex) {
  return waiters_for(static_cast<const char*>(mutex) + 1);
}

[[gnu::constructor]] void follow_forks() {
  call_in_forked_child([] {
    for (std::atomic<uint32_t>& count : waiters) {
      if (count.load(std::memory_order_relaxed) != 0) count = 0;
    }
  });
}

void add_site(LockBatch& batch, const void* site) {
  preparing([] { callers.set("1"); });
  if (callers.is_wanted()) callers.add_with_site(batch, site);
}

void add_wait(LockBatch& batch, const LockCall& call) {
  if (platform::find_loaded_object(address_of(call.object)))
    batch.event(named<format::kLockNameType>("Lock"), address_of(call.object));
  if (call.holder)
    batch.event(named<format::kLockHolderType>("Kernel thread id of the holder"), *call.holder);
  if (call.mutex != nullptr)
    batch.event(named<format::kConditionMutexType>("Address of the condition's mutex"),
                address_of(call.mutex));
  if (call.site != nullptr) add_site(batch, call.site);
}

}  // namespace

bool is_awaited(const void* object) { return waiters_for(object) != 0; }

bool is_awaited_after_condition(const void* mutex) { return condition_waiters_for(mutex) != 0; }

bool begin_lock_call(const LockCall& call) {
  const OwnWork own;
  if (!is_wanted(own)) return false;
  if (extrae_show_pending_wait != nullptr) extrae_show_pending_wait();
  LockBatch batch;
  batch.event(format::kPthreadCallType, static_cast<uint64_t>(call.call))
      .push_state(format::kSynchronizationState)
      .event(named<format::kLockType>("Address of the lock"), address_of(call.object));
  if (call.waits) add_wait(batch, call);
  if (batch.write(counters()) == 0) return false;
  if (call.waits) ++waiters_for(call.object);
  if (call.mutex != nullptr) ++condition_waiters_for(call.mutex);
  return true;
}

// A release walks the stack only now, so that the lock is held no longer for it.
void end_lock_call(const LockCall& call, int error) {
  if (call.waits) --waiters_for(call.object);
  if (call.mutex != nullptr) --condition_waiters_for(call.mutex);
  const OwnWork own;
  LockBatch batch;
  batch.event(format::kPthreadCallType, 0);
  // A barrier returns -1 to one of its threads, and with EOWNERDEAD the caller has the lock.
  if (error > 0 && error != EOWNERDEAD)
    batch.event(named<format::kCallErrorType>("pthread error number"), error);
  if (!call.waits && call.site != nullptr) add_site(batch, call.site);
  write_end(batch.pop_state(), counters());
}

}  // namespace extrae::modules::pthread
