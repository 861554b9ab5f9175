#include "host/runtime/recording.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "host/runtime/profiler.h"
#include "shared/platform/pages.h"
#include "shared/platform/process_facts.h"

namespace extrae::runtime {

using format::ChunkHeader;
using platform::Holding;

constexpr uint64_t kUsagePeriodMs = 10;

ChunkHeader Recording::first_header(const ChunkHeader* slot, uint32_t stream_id, uint64_t ticks) {
  ChunkHeader header{};
  header.version = format::kVersion;
  header.slot_kib = slot->slot_kib;
  header.stream = stream_id;
  header.os_thread = platform::this_thread_id();
  header.base_ticks = ticks;
  return header;
}

Stream* Recording::attach(uint32_t stream_id, uint32_t sequence, uint64_t ticks,
                          const format::ThreadContext& context) {
  const Holding holding(lock_);
  auto* stream = platform::create_in_pages<Stream>();
  if (stream == nullptr) return nullptr;
  ChunkHeader* slot = slots_.take_small();
  stream->has_private_slot = slot == nullptr;
  if (slot == nullptr) slot = take_private_slot();
  if (slot == nullptr) {
    platform::free_pages(stream, sizeof *stream);
    return nullptr;
  }
  ChunkHeader header = first_header(slot, stream_id, ticks);
  header.sequence = sequence;
  header.context = context;
  stream->id = stream_id;
  stream->os_thread = header.os_thread;
  stream->slots.start_with(slot);
  stream->chunk.start(slot, header);
  stream->chunk.set_deadline(0);
  if (profiler_ != nullptr && !profiler_->attach(*stream)) {
    slots_.give_back(slot);
    platform::free_pages(stream, sizeof *stream);
    return nullptr;
  }
  note_slots_taken();
  if (stream_id != format::kFirstThreadStream) has_other_threads_ = true;
  stream->next = streams_;
  if (streams_ != nullptr) streams_->previous = stream;
  streams_ = stream;
  holders_.fetch_add(1, std::memory_order_relaxed);
  return stream;
}

uint32_t Recording::detach(Stream* stream) {
  uint32_t sequence = 0;
  {
    const Holding holding(lock_);
    if (!is_over_) restate_name(*stream, data_.ring().newest());
    write_new_definitions();
    if (!is_over_ && profiler_ != nullptr) {
      sequence = end_profile_of(*stream);
    } else if (!is_over_) {
      const ChunkHeader next = write_out(stream->slots);
      if (next.lost > 0) publish_status();
      sequence = next.sequence;
      for (size_t index = 0; index < stream->slots.size() && !stream->has_private_slot; ++index)
        slots_.give_back(stream->slots.at(index));
    }
    (stream->previous != nullptr ? stream->previous->next : streams_) = stream->next;
    if (stream->next != nullptr) stream->next->previous = stream->previous;
  }
  platform::destroy_in_pages(stream->profile);
  if (stream->has_private_slot) platform::free_pages(stream->slots.current(), format::kSmallSlotSize);
  stream->slots.release();
  platform::free_pages(stream, sizeof *stream);
  release();
  return sequence;
}

bool Recording::has_stream(uint32_t id) {
  const Holding holding(lock_);
  const Stream* stream = streams_;
  while (stream != nullptr && stream->id != id) stream = stream->next;
  return stream != nullptr;
}

void Recording::release_streams_of_ended_threads() {
  const auto find_ended = [this]() -> Stream* {
    const platform::Holding holding(lock_);
    for (Stream* stream = streams_; stream != nullptr; stream = stream->next) {
      const uint32_t thread = stream->unwatched_thread;
      if (thread != 0 && syscall(SYS_tgkill, platform::this_process_id(), thread, 0) != 0 && errno == ESRCH)
        return stream;
    }
    return nullptr;
  };
  while (Stream* stream = find_ended()) {
    stream->chunk.add(clock().now(), format::Tag::kThreadEnd, 0);
    detach(stream);
  }
}

// On failure the chunk stays in its slot: the first labels are worth more than the latest.
bool Recording::rotate_definitions(format::ChunkBuilder& chunk) {
  ChunkHeader* slot = chunk.slot();
  if (!data_.append(*slot)) return false;
  ChunkHeader next = *slot;
  ++next.sequence;
  // One record can move the time base by only some months.
  if (bound_.exists()) next.base_ticks = clock_.now();
  chunk.start(slot, next);
  if (&chunk == &definitions_) written_definitions_ = 0;
  return true;
}

bool Recording::add_definition(uint64_t ticks, format::Tag tag, uint32_t operand,
                               std::span<const std::byte> payload, Renewal renewal) {
  has_new_definitions_ = true;
  const bool expires =
      bound_.exists() && (renewal == Renewal::kEachEpoch || !shares_.take_room(tag, payload));
  format::ChunkBuilder& chunk = expires ? expiring_definitions_ : definitions_;
  return chunk.add(ticks, tag, operand, payload) ||
         (rotate_definitions(chunk) && chunk.add(ticks, tag, operand, payload));
}

void Recording::define(uint64_t ticks, format::Tag tag, uint32_t operand, std::span<const std::byte> payload,
                       Renewal renewal) {
  const Holding holding(lock_);
  if (is_over_ || (profiler_ != nullptr && !profiler_->define(streams_, ticks, tag, operand, payload)))
    return;
  if (tag == format::Tag::kPause || tag == format::Tag::kRestart) is_paused_ = tag == format::Tag::kPause;
  if (!add_definition(ticks, tag, operand, payload, renewal)) {
    ++lost_;
    publish_status();
  }
}

// This comes before a thread's records are written, so that the data file has their anchors and labels even
// if the live file is lost.
void Recording::write_new_definitions() {
  if (!has_new_definitions_ || is_over_) return;
  if (!bound_.exists()) {
    has_new_definitions_ = !rotate_definitions(definitions_);
    return;
  }
  // A lasting chunk is written over itself until it is full, or headers would fill the lasting blocks.
  ChunkHeader& lasting = *definitions_.slot();
  if (lasting.length != written_definitions_ && data_.append(lasting)) written_definitions_ = lasting.length;
  const bool has_expiring =
      expiring_definitions_.slot()->length > 0 && !rotate_definitions(expiring_definitions_);
  has_new_definitions_ = has_expiring || lasting.length != written_definitions_;
}

void Recording::flush_definitions() {
  if (!has_new_definitions_) return;
  const Holding holding(lock_);
  write_new_definitions();
}

// Anchors come at doubling intervals, up to about a second. The time after the last one is extrapolated,
// and this keeps that stretch no longer than the one that was measured. A profile needs only the mean rate,
// so there they go on doubling.
void Recording::add_anchor() {
  constexpr uint64_t kSecond = 1'000'000'000;
  const format::ClockAnchor anchor = clock_.anchor();
  add_definition(anchor.ticks, format::Tag::kClockAnchor, 0, format::bytes_of(anchor));
  if (const uint64_t correction = clock_.correction(); correction != recorded_correction_) {
    recorded_correction_ = correction;
    add_definition(anchor.ticks, format::Tag::kCounterStep, 0, format::bytes_of(correction));
  }
  // Counters run at anything from 1 MHz to several GHz.
  if (anchor.monotonic_ns > header_.start.monotonic_ns) {
    const double rate = static_cast<double>(anchor.ticks - header_.start.ticks) /
                        static_cast<double>(anchor.monotonic_ns - header_.start.monotonic_ns);
    ticks_per_ms_.store(static_cast<uint32_t>(std::clamp(rate * 1e6, 1.0, 1e9)), std::memory_order_relaxed);
  }
  const uint64_t seconds =
      profiler_ != nullptr
          ? 1
          : std::max<uint64_t>((anchor.monotonic_ns - header_.start.monotonic_ns) / kSecond, 1);
  next_anchor_.store(anchor.ticks + (anchor.ticks - header_.start.ticks) / seconds,
                     std::memory_order_relaxed);
}

void Recording::add_anchor_unless_busy() {
  if (!lock_.try_lock()) return;
  if (!is_over_) add_anchor();
  if (!is_over_ && bound_.exists()) data_.ring().follow_age();
  lock_.unlock();
}

bool Recording::add_anchor_after_step() {
  const Holding holding(lock_);
  if (is_over_ || clock_.correction() == recorded_correction_) return false;
  add_anchor();
  return true;
}

bool Recording::claim_usage(uint64_t ticks) {
  uint64_t due = next_usage_.load(std::memory_order_relaxed);
  return ticks >= due && next_usage_.compare_exchange_strong(due, ticks + kUsagePeriodMs * ticks_per_ms(),
                                                             std::memory_order_relaxed);
}

// The C library walks its free lists to size the heap, which can take long, and that may cost 2% of one
// thread.
void Recording::note_usage_reading(uint64_t began, uint64_t ended) {
  constexpr uint64_t kPausePerCost = 50;
  next_usage_.store(began + std::max(kUsagePeriodMs * ticks_per_ms(), kPausePerCost * (ended - began)),
                    std::memory_order_relaxed);
}

uint64_t Recording::ticks_at(uint64_t monotonic_ns) const {
  const format::ClockAnchor& start = header_.start;
  const format::ClockAnchor now = clock_.anchor();
  if (monotonic_ns <= start.monotonic_ns) return start.ticks;
  if (monotonic_ns >= now.monotonic_ns) return now.ticks;
  const double share = static_cast<double>(now.monotonic_ns - monotonic_ns) /
                       static_cast<double>(now.monotonic_ns - start.monotonic_ns);
  return now.ticks - static_cast<uint64_t>(share * static_cast<double>(now.ticks - start.ticks));
}

void Recording::publish_status() {
  header_.status.lost = lost_;
  data_.write_status(header_.status);
}

void Recording::set_task(uint32_t task, uint32_t task_count) {
  const Holding holding(lock_);
  if (is_over_ || (header_.status.task == task && header_.status.task_count == task_count)) return;
  header_.status.task = task;
  header_.status.task_count = task_count;
  publish_status();
}

void Recording::join_run(uint64_t run_id) {
  const Holding holding(lock_);
  if (is_over_ || header_.run_id != 0) return;
  header_.run_id = run_id;
  data_.write_run_id(header_);
}

void Recording::count_lost(uint64_t records) {
  if (is_over_) return;
  const Holding holding(lock_);
  lost_ += records;
  if (!is_over_) publish_status();
}

void Recording::count_refused(uint64_t records) {
  const Holding holding(lock_);
  header_.status.refused += records;
  if (!is_over_) publish_status();
}

void Recording::abandon() {
  is_over_ = true;
  data_.abandon();
  slots_.close(true);
}

// Acquire and release, so that whoever frees the object has seen every other holder's last use.
void Recording::release() {
  if (holders_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  platform::destroy_in_pages(profiler_);
  slots_.unmap();
  data_.ring().release();
  platform::free_pages(this, sizeof *this);
}

}  // namespace extrae::runtime
