#include "host/runtime/slot_chain.h"

namespace extrae::runtime {

using format::kLargeSlotSize;
using format::kSmallSlotSize;

void SlotChain::start_with(format::ChunkHeader* slot) {
  first_ = slot;
  count_ = 1;
  bytes_ = uint64_t{slot->slot_kib} * 1024;
}

size_t SlotChain::next_slot_size(uint64_t capacity, bool is_circular) const {
  if (!is_at_last_slot() || count_ > std::tuple_size_v<List>) return 0;
  if (!is_circular) {
    if (bytes_ + kLargeSlotSize <= capacity) return kLargeSlotSize;
    return bytes_ + kSmallSlotSize <= capacity ? kSmallSlotSize : 0;
  }
  // A ring holds `capacity` even just after it has emptied a slot, so it takes one more, and small ones
  // unless that is a small part of it. Each slot loses its header, and a little at its end.
  const bool is_large = capacity >= 8 * kLargeSlotSize;
  const uint64_t overhead = count_ * 2 * sizeof(format::ChunkHeader);
  if (bytes_ >= capacity + overhead + (is_large ? kLargeSlotSize : kSmallSlotSize)) return 0;
  return is_large ? kLargeSlotSize : kSmallSlotSize;
}

bool SlotChain::prepare_to_add() {
  if (later_ == nullptr) later_ = platform::create_in_pages<List>();
  return later_ != nullptr;
}

void SlotChain::add(format::ChunkHeader* slot) {
  (*later_)[count_++ - 1] = slot;
  bytes_ += uint64_t{slot->slot_kib} * 1024;
}

}  // namespace extrae::runtime
