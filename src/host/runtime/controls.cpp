#include "host/runtime/controls.h"

#include "host/runtime/identity.h"
#include "host/runtime/process.h"
#include "host/runtime/recorder.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {

bool is_started() {
  if (read_epoch() == kUnsettled) return LockedProcess()->is_started();
  return __atomic_load_n(&fork_wiped.is_started, __ATOMIC_RELAXED);
}

bool is_recording() {
  if (!is_started()) return false;
  poll_control_file_if_due();
  const uint32_t gate = read_gate();
  return gate != kClosed && gate != kWaiting;
}

void flush() {
  if (!is_started()) return;
  ask_task_callbacks();
  if (auto recorder = Recorder::for_control()) recorder.flush();
}

void pause() {
  if (read_gate() == kClosed) return;
  auto recorder = Recorder::for_control();
  const bool has_changed = LockedProcess()->set_paused(true, recorder.ticks());
  if (recorder && has_changed) recorder.record(format::Tag::kTracing, 0);
}

void restart() {
  if (read_epoch() == kClosed) return;
  auto recorder = Recorder::for_control();
  if (read_gate() == kClosed) LockedProcess()->set_paused(false, recorder.ticks());
  // As in Extrae, also when there was no pause.
  if (recorder) recorder.record(format::Tag::kTracing, 1);
}

void refuse(std::string_view problem, uint64_t records) {
  const LockedProcess process;
  if (!process->settings().asks_for_tracing()) return;
  platform::warn({problem});
  if (Recording* recording = process->recording()) recording->count_refused(records);
}

}  // namespace extrae::runtime
