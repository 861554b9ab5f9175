// What becomes of a thread's full slot: it is kept, written out, folded or overwritten.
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
  const size_t size = stream.slots.next_slot_size(capacity_of(stream), plan_.is_circular);
  if (size == 0 || !stream.slots.prepare_to_add()) return nullptr;
  const platform::Holding holding(lock_);
  if (is_over_) return nullptr;
  if (size == format::kSmallSlotSize) return slots_.take_small();
  ChunkHeader* slot = slots_.take_large(SlotPool::Quota::kUnlimited);
  // Any other buffer is just written out sooner.
  return slot == nullptr && plan_.is_circular ? slots_.take_small() : slot;
}

// These two return the header for the stream's next chunk.
ChunkHeader Recording::move_to_next_slot(SlotChain& slots) {
  ChunkHeader next = *slots.current();
  ++next.sequence;
  next.lost = 0;
  if (!plan_.is_circular) unwritten_bytes_ += next.length;
  slots.advance();
  if (ChunkHeader& overwritten = *slots.current(); overwritten.length > 0) {
    // Before the slot is emptied, so that a kill never finds a gap without its explanation.
    ChunkHeader& oldest = slots.size() > 1 ? *slots.oldest_first(0) : next;
    oldest.lost = (overwritten.lost | format::kOverwritten) +
                  format::count_content(format::published_records(overwritten));
  }
  return next;
}

// A dropped chunk gives up its sequence number, so that a gap in the numbers never hides damage to the file.
ChunkHeader Recording::write_out(SlotChain& slots) {
  ChunkHeader next = *slots.current();
  bool is_first = true;
  for (size_t rank = 0; rank < slots.size(); ++rank) {
    ChunkHeader& slot = *slots.oldest_first(rank);
    const bool is_current = &slot == slots.current();
    if (!is_current && slot.length == 0) continue;
    if (!is_first) {
      slot.sequence = next.sequence;
      slot.lost = next.lost;
    }
    is_first = false;
    const bool is_written = data_.append(slot);
    const uint64_t dropped = is_written ? 0 : format::count_content(format::published_records(slot));
    next.sequence = slot.sequence + (is_written ? 1 : 0);
    next.lost = is_written ? 0 : slot.lost + dropped;
    lost_ += dropped;
    if (!is_current && !plan_.is_circular) unwritten_bytes_ -= slot.length;
    slot.length = 0;
  }
  slots.rewind();
  return next;
}

void Recording::enlarge_only_slot(SlotChain& slots) {
  // Never waits: sealing takes the two locks in the other order.
  if (size_t{slots.current()->slot_kib} * 1024 == format::kLargeSlotSize || !lock_.try_lock()) return;
  if (ChunkHeader* larger = slots_.take_large(SlotPool::Quota::kLimited)) {
    slots_.give_back(slots.current());
    slots.start_with(larger);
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
  const bool empties_buffer = !is_full || (!plan_.is_circular && extra == nullptr && slots.is_at_last_slot());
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
    if (is_full && slots.size() == 1 && capacity_of(stream) == 0) enlarge_only_slot(slots);
    next.slot_kib = slots.current()->slot_kib;
  }
  next.base_ticks = ticks;
  next.context = context;
  stream.chunk.start(slots.current(), next);
  // Any chunk may become the oldest, and so needs a reading of the CPU clock near its start.
  if (plan_.is_circular) stream.chunk.set_deadline(0);

  if (must_lock) stream.lock.unlock();
  if (has_written && next.lost > 0) count_lost(0);
  return has_written;
}

bool Recording::is_at_size_limit() const {
  return size_limit_ != 0 && data_.size() + unwritten_bytes_ >= size_limit_ &&
         platform::monotonic_ns() - header_.start.monotonic_ns >= minimum_time_ns_;
}

}  // namespace extrae::runtime
