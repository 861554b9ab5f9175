#include "offline/read/raw/follow/followed_process.h"

#include <algorithm>
#include <utility>

#include "offline/io/findings.h"
#include "offline/read/raw/cut/run_times.h"
#include "offline/read/raw/follow/follower.h"
#include "shared/platform/clock.h"

namespace extrae::raw {

bool is_from_this_host(const RawFile& file) {
  static const uint64_t own_domain = Moment::now().clock_domain;
  return file.clock_domain == own_domain;
}

FollowedProcess::FollowedProcess(RawFile file, CallListener& listener, ReadLimits limits,
                                 std::vector<std::byte>& buffer)
    : file_(std::move(file)),
      listener_(listener),
      pairing_(file_, listener),
      records_(file_, limits, buffer, *this),
      shares_our_clock_(is_from_this_host(file_)) {}

void FollowedProcess::take(const format::ChunkHeader& header, std::span<const std::byte> records,
                           bool begins_chunk) {
  FollowedThread& thread = threads_[header.stream];
  if (begins_chunk) thread.begin_chunk(header);
  if (thread.take(records, pairing_)) {
    latest_ticks_ = std::max(latest_ticks_, thread.latest_ticks());
    return;
  }
  thread.forget_open_calls();
  lose(Loss::kMissing, kUntilNow);
}

bool FollowedProcess::has_open_calls(uint32_t stream) const {
  const auto thread = threads_.find(stream);
  return thread != threads_.end() && !thread->second.stack().open().empty();
}

// After process 1 has called exec, the watcher's parent still has its old memory, and so its live file.
void FollowedProcess::note_later_file(const RawFile& later) {
  if (file_.pid == 1 && later.process_key == file_.process_key && later.start.wall_ns > file_.start.wall_ns)
    is_replaced_ = true;
}

bool FollowedProcess::read(bool is_last) {
  const bool is_complete = records_.read(is_last);
  pairing_.end_pass(is_complete, is_last);
  return is_complete;
}

bool FollowedProcess::poll() {
  const auto clock = shares_our_clock_ ? format::PlacedClock::kMonotonic : format::PlacedClock::kWall;
  const uint64_t now_ns = shares_our_clock_ ? platform::monotonic_ns() : platform::wall_ns();
  bool is_running = false;
  try {
    is_running = !is_replaced_ && records_.is_in_use();
    read_status(records_.data().file(), file_);
    bool is_complete = read(!is_running);
    if (!is_complete) is_complete = read(!is_running);
    if (is_complete && pairing_.has_waiting()) is_complete = read(!is_running);
    is_behind_ = !is_complete;
    if (is_complete && is_running) read_until_ = pairing_.clock().ticks_at(clock, now_ns);
  } catch (const io::Error&) {
    is_running = false;
    threads_.clear();
    lose(Loss::kMissing, kUntilNow);
  }
  pairing_.tell_losses(std::exchange(is_first_poll_, false));
  if (!is_running) end();
  return is_running;
}

void FollowedProcess::end() {
  read_until_ = std::max({read_until_, latest_ticks_, file_.status.end_ticks});
  std::vector<FollowedCall> open;
  visit_open_calls([&](const FollowedCall& call) { open.push_back(call); });
  listener_.ended(file_, open);
}

// At the size limit a process records no more ends.
void FollowedProcess::visit_open_calls(const CallPairing::Visit& visit) {
  if (pairing_.is_at_size_limit()) return;
  for (const auto& [id, thread] : threads_) pairing_.visit_open(thread.stack(), read_until_, visit);
  pairing_.visit_open_on_tracks(read_until_, visit);
}

}  // namespace extrae::raw
