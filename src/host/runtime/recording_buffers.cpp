// What becomes of a thread's full slot: it is kept, written out or folded.
#include "host/runtime/recording.h"
#include "shared/platform/clock.h"

namespace extrae::runtime {

using format::ChunkHeader;

uint64_t Recording::capacity_of(const Stream& stream) const {
  if (stream.id != format::kFirstThreadStream) return plan_.other_threads;
  return has_other_threads_ ? plan_.first_thread : plan_.first_thread_alone;
}

// Null if the buffer has its size, or cannot grow.
ChunkHeader* Recording::take_extra_slot(Stream& stream) {
  const size_t size = stream.slots.next_slot_size(capacity_of(stream));
  if (size == 0 || !stream.slots.prepare_to_add()) return nullptr;
  const platform::Holding holding(lock_);
  if (is_over_) return nullptr;
  if (size == format::kSmallSlotSize) return slots_.take_small();
  return slots_.take_large(SlotPool::Quota::kUnlimited);
}

// These two return the header for the stream's next chunk.
ChunkHeader Recording::move_to_next_slot(SlotChain& slots) {
  ChunkHeader next = *slots.current();
  ++next.sequence;
  next.lost = 0;
  unwritten_bytes_ += next.length;
  slots.advance();
  return next;
}

// A dropped chunk gives up its sequence number, so that a gap in the numbers never hides damage to the file.
ChunkHeader Recording::write_out(SlotChain& slots) {
  ChunkHeader next = *slots.current();
  for (size_t index = 0; index < slots.used(); ++index) {
    ChunkHeader& slot = *slots.at(index);
    if (index > 0) {
      slot.sequence = next.sequence;
      slot.lost = next.lost;
    }
    const bool is_written = data_.append(slot);
    const uint64_t dropped = is_written ? 0 : format::count_content(format::published_records(slot));
    next.sequence = slot.sequence + (is_written ? 1 : 0);
    next.lost = is_written ? 0 : slot.lost + dropped;
    lost_ += dropped;
    if (&slot != slots.current()) unwritten_bytes_ -= slot.length;
    slot.length = 0;
  }
  slots.rewind();
  return next;
}

void Recording::note_slots_taken() {
  constexpr uint64_t kOwnSlots = 3;  // the live file's header, and the two definition streams
  data_.ring().allow_for_slots(std::max(slots_.peak_size(), kOwnSlots * format::kSmallSlotSize) -
                               kOwnSlots * format::kSmallSlotSize);
}

void Recording::enlarge_only_slot(SlotChain& slots) {
  // Never waits: sealing takes the two locks in the other order.
  if (size_t{slots.current()->slot_kib} * 1024 == bound_.large_slot_size || !lock_.try_lock()) return;
  if (ChunkHeader* larger = slots_.take_large(SlotPool::Quota::kLimited)) {
    slots_.give_back(slots.current());
    slots.start_with(larger);
    note_slots_taken();
  }
  lock_.unlock();
}

bool Recording::rotate(Stream& stream, uint64_t ticks, const format::ThreadContext& context, Cause cause) {
  SlotChain& slots = stream.slots;
  const bool is_full = cause == Cause::kFull;
  // Checked before locking too: after a fork, the lock's holder may not exist.
  const bool must_lock = !is_over_;
  ChunkHeader* extra = must_lock && is_full ? take_extra_slot(stream) : nullptr;
  if (must_lock && profiler_ != nullptr) fold(stream);
  const bool empties_buffer = !is_full || (extra == nullptr && slots.is_at_last_slot());
  if (must_lock && empties_buffer) flush_definitions();
  if (must_lock) stream.lock.lock();

  ChunkHeader next{};
  next.slot_kib = format::kSmallSlotSize / 1024;  // after the end, records go nowhere
  bool has_written = false;
  if (!is_over_) {
    if (extra != nullptr) slots.add(extra);
    has_written = empties_buffer;
    if (profiler_ != nullptr) {
      next = *slots.current();
      ++next.sequence;
    } else {
      next = has_written ? write_out(slots) : move_to_next_slot(slots);
    }
    if (stream.has_private_slot) {
      leave_private_slot(stream);
    } else if (is_full && slots.size() == 1 && capacity_of(stream) == 0) {
      enlarge_only_slot(slots);
    }
    next.slot_kib = slots.current()->slot_kib;
  }
  next.base_ticks = ticks;
  next.context = context;
  stream.chunk.start(slots.current(), next);

  if (must_lock) stream.lock.unlock();
  if (has_written && next.lost > 0) count_lost(0);
  return has_written;
}

bool Recording::is_at_size_limit() const {
  return size_limit_ != 0 && data_.size() + unwritten_bytes_ >= size_limit_ &&
         platform::monotonic_ns() - header_.start.monotonic_ns >= minimum_time_ns_;
}

}  // namespace extrae::runtime
