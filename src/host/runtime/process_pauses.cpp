// What keeps a started process from recording: its own pause, the control file and the size limit.
#include <unistd.h>

#include "host/runtime/categories.h"
#include "host/runtime/gate.h"
#include "host/runtime/process.h"
#include "shared/platform/clock.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/file_system.h"

namespace extrae::runtime {

using config::Setting;
using format::Tag;

void Process::publish_gate() const {
  // The top of the range is left to the marks that stand in place of an epoch.
  const uint32_t epoch = is_started_ && !is_full_ ? kFirstEpoch + epochs_ % (1U << 31) : kClosed;
  const uint32_t unless_paused = is_waiting_ && epoch != kClosed ? kWaiting : epoch;
  __atomic_store_n(&fork_wiped.is_started, is_started_, __ATOMIC_RELAXED);
  __atomic_store_n(&fork_wiped.epoch, epoch, __ATOMIC_RELAXED);
  __atomic_store_n(&fork_wiped.gate, is_paused_ ? kClosed : unless_paused, __ATOMIC_RELAXED);
  publish_category_gates();
}

bool Process::set_paused(bool paused, uint64_t ticks) {
  if (recording() == nullptr || is_full_ || is_paused_ == paused) return false;
  is_paused_ = paused;
  publish_gate();
  if (!is_waiting_)
    recording_->define(ticks != 0 ? ticks : clock_.now(), paused ? Tag::kPause : Tag::kRestart, 0);
  return true;
}

void Process::record_pause_so_far() {
  const bool is_stopped = is_paused_ || is_waiting_;
  if (is_stopped || waited_until_ != 0) recording_->define(start_.ticks, Tag::kPause, 0);
  if (!is_stopped && waited_until_ != 0) recording_->define(waited_until_, Tag::kRestart, 0);
}

void Process::poll_control_file() {
  const std::string_view name = settings_.text(Setting::kControlFile);
  const bool is_watched = is_started_ && !is_full_ && !name.empty();
  const uint64_t next_poll =
      is_watched ? platform::monotonic_ns() + settings_.number(Setting::kControlTime) : 0;
  __atomic_store_n(&fork_wiped.next_poll_ns, next_poll, __ATOMIC_RELAXED);
  const bool must_wait = is_watched && (!platform::resolve_path(plan_.directory(), name, control_path_) ||
                                        access(control_path_.c_str(), F_OK) != 0);
  if (is_full_ || must_wait == is_waiting_) return;
  is_waiting_ = must_wait;
  // Before the gate opens, so that no event comes earlier than the restart.
  if (recording_ == nullptr) {
    waited_until_ = must_wait ? 0 : clock_.now();
  } else if (!is_paused_) {
    recording_->define(clock_.now(), must_wait ? Tag::kPause : Tag::kRestart, 0);
  }
  publish_gate();
}

void poll_control_file_if_due() {
  const uint64_t next_poll = __atomic_load_n(&fork_wiped.next_poll_ns, __ATOMIC_RELAXED);
  if (next_poll != 0 && platform::monotonic_ns() >= next_poll) LockedProcess()->poll_control_file();
}

// Bindings name their threads and fibers again in each epoch, so a block has the names that it needs.
void Process::follow_blocks() {
  if (recording_ != nullptr && recording_->follow_blocks()) start_epoch();
}

void Process::enforce_size_limit() {
  if (recording_ == nullptr || is_full_ || !recording_->is_at_size_limit()) return;
  is_full_ = true;
  publish_gate();
  const uint64_t now = clock_.now();
  if (!is_paused_ && !is_waiting_) recording_->define(now, Tag::kPause, 0);
  recording_->define(now, Tag::kSizeLimit, 0);
  platform::warn({recording_->data_path(), " has reached the size limit of ",
                  settings_.text(Setting::kFileSize),
                  " MiB; the program runs on, and this process records no more"});
}

}  // namespace extrae::runtime
