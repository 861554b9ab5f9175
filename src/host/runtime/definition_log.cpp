#include "host/runtime/definition_log.h"

#include <algorithm>
#include <atomic>

#include "shared/format/checksum.h"
#include "shared/format/payloads.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {
namespace {

using format::Tag;
using Bytes = std::span<const std::byte>;

uint64_t head_of(Tag tag, uint32_t operand, Bytes payload) {
  return format::head_word(tag, 0, payload.empty() ? operand : payload.size());
}

// It is never 0, which is no key.
uint64_t hash_of(Tag tag, uint32_t operand, Bytes payload) {
  return format::hash(payload, head_of(tag, operand, payload)) | 1;
}

// The fields before the name say which track or row is meant.
uint64_t hash_of_subject(Tag tag, Bytes payload) {
  const size_t size = tag == Tag::kTrack ? sizeof(format::Track) : sizeof(format::Name);
  return hash_of(tag, 0, payload.first(std::min(size, payload.size())));
}

}  // namespace

DefinitionLog::Block* DefinitionLog::block_with_room_for(size_t size) {
  constexpr size_t kSmallestBlock = size_t{16} * 1024;
  constexpr size_t kLargestBlock = size_t{1024} * 1024;
  static_assert(sizeof(Block) + format::kMaxRecordSize <= kSmallestBlock);
  // A fork may have come between the two stores below.
  if (last_ == nullptr || last_->next != nullptr) last_ = last_ == nullptr ? first_ : last_->next;
  if (last_ != nullptr && last_->size + size <= last_->capacity) return last_;

  const size_t bytes =
      last_ == nullptr ? kSmallestBlock : std::min(2 * (sizeof(Block) + last_->capacity), kLargestBlock);
  auto* block = static_cast<Block*>(platform::allocate_pages(bytes));
  if (block == nullptr) return nullptr;
  block->capacity = bytes - sizeof(Block);
  std::atomic_signal_fence(std::memory_order_release);
  (last_ == nullptr ? first_ : last_->next) = block;
  std::atomic_signal_fence(std::memory_order_release);
  last_ = block;
  return block;
}

DefinitionLog::Outcome DefinitionLog::add(Tag tag, uint32_t operand, Bytes payload) {
  bool* is_stored = is_stored_.find_or_add(hash_of(tag, operand, payload));
  if (is_stored == nullptr) return Outcome::kNoMemory;
  if (*is_stored) return Outcome::kRemembered;

  const uint64_t head = head_of(tag, operand, payload);
  Block* block = block_with_room_for(format::record_size(head));
  if (block == nullptr) return Outcome::kNoMemory;
  std::byte* record = reinterpret_cast<std::byte*>(block + 1) + block->size;
  std::memcpy(record, &head, sizeof head);
  std::ranges::copy(payload, record + sizeof head);
  std::atomic_signal_fence(std::memory_order_release);
  block->size += format::record_size(head);
  std::atomic_signal_fence(std::memory_order_release);
  *is_stored = true;
  return Outcome::kRemembered;
}

bool DefinitionLog::has(Tag tag, uint32_t operand, Bytes payload) const {
  return is_stored_.get(hash_of(tag, operand, payload));
}

bool DefinitionLog::is_last_name(Tag tag, Bytes payload) const {
  return last_names_.get(hash_of_subject(tag, payload)) == hash_of(tag, 0, payload);
}

void DefinitionLog::forget_last_name(Tag tag, Bytes payload) {
  constexpr uint64_t kOfNoName = 2;  // hashes are odd
  const uint64_t subject = hash_of_subject(tag, payload);
  if (last_names_.get(subject) != 0) *last_names_.find_or_add(subject) = kOfNoName;
}

DefinitionLog::Outcome DefinitionLog::rename(Tag tag, Bytes payload) {
  uint64_t* last_name = last_names_.find_or_add(hash_of_subject(tag, payload));
  if (last_name == nullptr || add(tag, 0, payload) == Outcome::kNoMemory) return Outcome::kNoMemory;
  std::atomic_signal_fence(std::memory_order_release);
  *last_name = hash_of(tag, 0, payload);
  return Outcome::kRemembered;
}

bool DefinitionLog::is_replaced(Tag tag, Bytes payload) const {
  if (tag != Tag::kTrack && tag != Tag::kRowName) return false;
  const uint64_t last_name = last_names_.get(hash_of_subject(tag, payload));
  return last_name != 0 && last_name != hash_of(tag, 0, payload);
}

}  // namespace extrae::runtime
