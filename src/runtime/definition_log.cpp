#include "runtime/definition_log.h"

#include <algorithm>
#include <atomic>

#include "format/checksum.h"
#include "platform/pages.h"

namespace extrae::runtime {
namespace {

size_t table_bytes(size_t cells) { return (cells + 1) * sizeof(uint64_t); }

// The cell that holds `hash`, or the empty one where it belongs.
uint64_t& cell_for(uint64_t* table, uint64_t hash) {
  const uint64_t mask = table[0] - 1;
  uint64_t index = (hash >> 1) & mask;
  while (table[1 + index] != 0 && table[1 + index] != hash) index = (index + 1) & mask;
  return table[1 + index];
}

}  // namespace

bool DefinitionLog::make_room_for_a_hash() {
  const size_t old_cells = hashes_ == nullptr ? 0 : hashes_[0];
  if (count_ * 2 < old_cells) return true;
  const size_t cells = std::max<size_t>(256, old_cells * 2);
  auto* table = static_cast<uint64_t*>(platform::allocate_pages(table_bytes(cells)));
  if (table == nullptr) return false;
  table[0] = cells;
  uint64_t* old_table = hashes_;
  for (size_t index = 1; index <= old_cells; ++index) {
    if (old_table[index] != 0) cell_for(table, old_table[index]) = old_table[index];
  }
  std::atomic_signal_fence(std::memory_order_release);
  hashes_ = table;
  if (old_table != nullptr) platform::free_pages(old_table, table_bytes(old_cells));
  return true;
}

DefinitionLog::Outcome DefinitionLog::add(format::Tag tag, uint32_t operand,
                                          std::span<const std::byte> payload) {
  const uint64_t head = format::head_word(tag, 0, payload.empty() ? operand : payload.size());
  const uint64_t hash = format::hash(payload, head) | 1;  // 0 marks an empty cell
  if (hashes_ != nullptr && cell_for(hashes_, hash) == hash) return Outcome::kRepeat;

  if (entries_ == nullptr) entries_ = static_cast<std::byte*>(platform::allocate_pages(kCapacity));
  const size_t new_size = size_ + format::record_size(head);
  if (entries_ == nullptr || new_size > kCapacity || !make_room_for_a_hash()) return Outcome::kNoRoom;
  std::memcpy(entries_ + size_, &head, sizeof head);
  std::ranges::copy(payload, entries_ + size_ + sizeof head);
  std::atomic_signal_fence(std::memory_order_release);
  size_ = new_size;
  std::atomic_signal_fence(std::memory_order_release);
  cell_for(hashes_, hash) = hash;
  ++count_;
  return Outcome::kRemembered;
}

}  // namespace extrae::runtime
