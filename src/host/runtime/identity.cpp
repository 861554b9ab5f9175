#include "host/runtime/identity.h"

#include "host/runtime/process.h"

namespace extrae::runtime {

constinit std::atomic<IdCallback> row_callback{nullptr};

namespace {

// Sequentially consistent: none is on a hot path.
constinit std::atomic<IdCallback> task_callback{nullptr};
constinit std::atomic<IdCallback> task_count_callback{nullptr};
constinit std::atomic<BarrierCallback> barrier_callback{nullptr};
// One more than the incarnation that last asked, so that a forked child asks again; 0 after a change.
constinit std::atomic<uint32_t> asked_in{0};

void replace(std::atomic<IdCallback>& slot, IdCallback callback) {
  const LockedProcess process;
  if (slot.exchange(callback) == callback) return;
  asked_in = 0;
  process->start_epoch();
}

}  // namespace

void set_task_callback(IdCallback callback) { replace(task_callback, callback); }
void set_task_count_callback(IdCallback callback) { replace(task_count_callback, callback); }
void set_row_callback(IdCallback callback) { replace(row_callback, callback); }
void set_barrier_callback(BarrierCallback callback) { barrier_callback = callback; }

void set_task(unsigned task) {
  task_callback = nullptr;
  LockedProcess()->claim_task(task);
}

void set_task_count(unsigned count) {
  task_count_callback = nullptr;
  LockedProcess()->declare_task_count(count);
}

void ask_task_callbacks() {
  const platform::QuietSection quiet;
  asked_in = LockedProcess()->incarnation() + 1;
  if (const IdCallback callback = task_callback) {
    const unsigned task = callback();
    LockedProcess()->claim_task(task);
  }
  if (const IdCallback callback = task_count_callback) {
    const unsigned count = callback();
    LockedProcess()->declare_task_count(count);
  }
}

void ask_task_callbacks_if_new() {
  if (task_callback == nullptr && task_count_callback == nullptr) return;
  const uint32_t incarnation = LockedProcess()->incarnation();
  if (asked_in != incarnation + 1) ask_task_callbacks();
}

bool wait_at_barrier() {
  const BarrierCallback callback = barrier_callback;
  if (callback != nullptr) callback();
  return callback != nullptr;
}

}  // namespace extrae::runtime
