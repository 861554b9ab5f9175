#include "host/runtime/slot_chain.h"

#include "shared/platform/pages.h"

namespace extrae::runtime {

using format::kLargeSlotSize;
using format::kSmallSlotSize;

void SlotChain::start_with(format::ChunkHeader* slot) {
  first_ = slot;
  count_ = 1;
  bytes_ = uint64_t{slot->slot_kib} * 1024;
}

SlotChain::Wish SlotChain::wish(uint64_t capacity, bool is_circular) const {
  if (!is_at_last_slot() || count_ > std::tuple_size_v<List>) return Wish::kNone;
  if (!is_circular) {
    if (bytes_ + kLargeSlotSize <= capacity) return Wish::kLargeSlot;
    return bytes_ + kSmallSlotSize <= capacity ? Wish::kSmallSlot : Wish::kNone;
  }
  // A ring holds `capacity` even just after it has emptied a slot, so it takes one more, and small ones
  // unless that is a small part of it. Each slot loses its header, and a little at its end.
  const bool is_large = capacity >= 8 * kLargeSlotSize;
  const uint64_t overhead = count_ * 2 * sizeof(format::ChunkHeader);
  if (bytes_ >= capacity + overhead + (is_large ? kLargeSlotSize : kSmallSlotSize)) return Wish::kNone;
  return is_large ? Wish::kLargeSlot : Wish::kSmallSlot;
}

bool SlotChain::prepare_to_add() {
  if (later_ == nullptr) later_ = platform::create_in_pages<List>();
  return later_ != nullptr;
}

void SlotChain::add(format::ChunkHeader* slot) {
  (*later_)[count_++ - 1] = slot;
  bytes_ += uint64_t{slot->slot_kib} * 1024;
}

void SlotChain::release() {
  if (later_ != nullptr) platform::free_pages(later_, sizeof *later_);
}

}  // namespace extrae::runtime
