#include "host/runtime/saved_totals.h"

#include <atomic>
#include <cstring>

#include "shared/format/chunk_builder.h"

namespace extrae::runtime {
namespace {

using format::ChunkHeader;
using format::kWordSize;

constexpr size_t kRoom = format::kSmallSlotSize - sizeof(ChunkHeader);

// Returns the length after it.
size_t store(ChunkHeader* slot, size_t length, format::Tag tag, std::span<const std::byte> payload) {
  std::byte* place = reinterpret_cast<std::byte*>(slot + 1) + length;
  const uint64_t head = format::head_word(tag, 0, payload.size());
  std::memcpy(place, &head, sizeof head);
  std::memcpy(place + kWordSize, payload.data(), payload.size());
  return length + kWordSize + format::padded(payload.size());
}

}  // namespace

SavedTotals::SavedTotals(SlotPool& pool, uint32_t table, uint32_t capacity, uint32_t stream,
                         uint32_t os_thread)
    : pool_(pool) {
  header_.magic = format::kChunkMagic;
  header_.version = format::kVersion;
  header_.slot_kib = format::kSmallSlotSize / 1024;
  header_.stream = table | format::kTotalsBit;
  header_.os_thread = os_thread;
  part_.stream = stream;
  part_.capacity = capacity;
}

void SavedTotals::begin(uint64_t ticks) {
  header_.base_ticks = ticks;
  part_.generation = generation_ + 1;
  part_.part = part_.is_last = 0;
  totals_ = 0;
  start_part();
}

// Empties the slot before relabelling it, so that old records never appear under the new header.
void SavedTotals::start_part() {
  auto& slots = slots_[part_.generation % 2];
  size_t& taken = taken_[part_.generation % 2];
  if (part_.part == taken && taken < kMostParts) {
    slots[taken] = pool_.take_small();
    taken += slots[taken] != nullptr ? 1 : 0;
  }
  slot_ = part_.part < taken ? slots[part_.part] : nullptr;
  if (slot_ == nullptr) return;
  std::atomic_ref(slot_->length).store(0, std::memory_order_relaxed);
  std::atomic_thread_fence(std::memory_order_release);  // for a merger that reads while we run
  *slot_ = header_;
  ++header_.sequence;
  part_.first_total = totals_;
  length_ = kWordSize + sizeof part_;
}

// Pairs with the acquire in format::published_records.
void SavedTotals::publish_part() {
  store(slot_, 0, format::Tag::kTotals, format::bytes_of(part_));
  std::atomic_ref(slot_->length).store(static_cast<uint32_t>(length_), std::memory_order_release);
}

void SavedTotals::add(format::Tag tag, std::span<const std::byte> payload) {
  if (slot_ != nullptr && length_ + kWordSize + format::padded(payload.size()) > kRoom) {
    publish_part();
    ++part_.part;
    start_part();
  }
  if (slot_ != nullptr) length_ = store(slot_, length_, tag, payload);
  totals_ += tag == format::Tag::kTotal ? 1 : 0;
}

bool SavedTotals::commit() {
  if (slot_ == nullptr) return false;
  part_.is_last = 1;
  publish_part();
  generation_ = part_.generation;
  parts_ = part_.part + 1;
  return true;
}

// The older copy goes first, so that a kill never finds it alone.
void SavedTotals::give_back() {
  for (const uint64_t copy : {(generation_ + 1) % 2, generation_ % 2}) {
    for (ChunkHeader* slot : std::span(slots_[copy].data(), taken_[copy])) pool_.give_back(slot);
  }
}

}  // namespace extrae::runtime
