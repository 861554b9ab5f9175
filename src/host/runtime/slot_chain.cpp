#include "host/runtime/slot_chain.h"

namespace extrae::runtime {

using format::kLargeSlotSize;
using format::kSmallSlotSize;

void SlotChain::start_with(format::ChunkHeader* slot) {
  first_ = slot;
  count_ = 1;
  bytes_ = uint64_t{slot->slot_kib} * 1024;
}

size_t SlotChain::next_slot_size(uint64_t capacity) const {
  if (!is_at_last_slot() || count_ > std::tuple_size_v<List>) return 0;
  if (bytes_ + kLargeSlotSize <= capacity) return kLargeSlotSize;
  return bytes_ + kSmallSlotSize <= capacity ? kSmallSlotSize : 0;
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
