// The slots that make up one thread's buffer, filled one after another. Only that thread changes it, with
// its stream's lock held.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "host/runtime/buffer_plan.h"
#include "shared/format/chunk.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {

class SlotChain {
 public:
  // Only for a chain of at most one slot.
  void start_with(format::ChunkHeader* slot);

  // The size of the slot that it needs, or 0, now that its current slot is full, on the way to a buffer of
  // `capacity` bytes.
  size_t next_slot_size(uint64_t capacity, bool is_circular) const;
  // False if there is no memory for another entry.
  bool prepare_to_add();
  void add(format::ChunkHeader* slot);

  size_t size() const { return count_; }
  format::ChunkHeader* current() const { return at(current_); }
  // The current one is last. Those that were not reached yet come first, and are empty.
  format::ChunkHeader* oldest_first(size_t rank) const { return at((current_ + 1 + rank) % count_); }
  bool is_at_last_slot() const { return current_ + 1 == count_; }
  void advance() { current_ = (current_ + 1) % count_; }
  void rewind() { current_ = 0; }

  // Frees its list, and not the slots.
  void release() { platform::destroy_in_pages(later_); }

 private:
  // Large slots for the largest buffer, and the small ones that round it off.
  using List = std::array<format::ChunkHeader*, kLargestBuffer / format::kLargeSlotSize + 256>;

  format::ChunkHeader* at(size_t index) const { return index == 0 ? first_ : (*later_)[index - 1]; }

  format::ChunkHeader* first_ = nullptr;
  List* later_ = nullptr;
  size_t count_ = 0;
  size_t current_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace extrae::runtime
