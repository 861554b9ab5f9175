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
  size_t next_slot_size(uint64_t capacity) const;
  // False if there is no memory for another entry.
  bool prepare_to_add();
  void add(format::ChunkHeader* slot);

  size_t size() const { return count_; }
  format::ChunkHeader* current() const { return at(current_); }
  format::ChunkHeader* at(size_t index) const { return index == 0 ? first_ : (*later_)[index - 1]; }
  // Those after the current one are empty.
  size_t used() const { return current_ + 1; }
  bool is_at_last_slot() const { return current_ + 1 == count_; }
  void advance() { ++current_; }
  void rewind() { current_ = 0; }

  // Frees its list, and not the slots.
  void release() { platform::destroy_in_pages(later_); }

 private:
  // Large slots for the largest buffer, and the small ones that round it off.
  using List = std::array<format::ChunkHeader*, kLargestBuffer / format::kLargeSlotSize + 256>;

  format::ChunkHeader* first_ = nullptr;
  List* later_ = nullptr;
  size_t count_ = 0;
  size_t current_ = 0;
  uint64_t bytes_ = 0;
};

}  // namespace extrae::runtime
