#include "host/runtime/slot_pool.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <span>

#include "shared/platform/diagnostics.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {
namespace {

using format::ChunkHeader;
using format::kLargeSlotSize;
using format::kSmallSlotSize;

// Slabs double up to this size, so that many threads need few mappings.
constexpr size_t kLargestSlabSize = size_t{2} * 1024 * 1024;
// Bounds memory when thousands of threads are busy. The rest just flush more often.
constexpr size_t kMostLargeSlots = 256;

// A free slot is empty, so its record area is ours to use.
ChunkHeader*& next_free(ChunkHeader* slot) { return *reinterpret_cast<ChunkHeader**>(slot + 1); }

}  // namespace

void SlotPool::limit_to(uint64_t size, size_t large_slot_size) {
  size_limit_ = size;
  large_slot_size_ = large_slot_size;
}

int SlotPool::open(const platform::Path& directory, std::string_view stem, uint64_t file_id,
                   bool is_private) {
  int error = file_.create({directory, "/", stem, format::kLiveExtension}, is_private ? 0600 : 0666);
  if (error == 0) {
    file_.mark_in_use();
    error = add_slab(small_, kSmallestSlab, true);
  }
  if (error != 0) {
    file_.remove();
    return error;
  }
  header_ = new (take(small_, kSmallSlotSize))
      format::LiveHeader{.magic = format::kLiveMagic, .file_id = file_id, .size = file_size_};
  return 0;
}

int SlotPool::add_slab(SizeClass& size_class, size_t size, bool in_file) {
  if (slab_count_ == slabs_.size()) return ENOMEM;
  void* memory = nullptr;
  if (in_file) {
    if (const int error = file_.reserve_and_map(file_size_, size, memory)) return error;
    file_size_ += size;
    if (header_ != nullptr) header_->size = file_size_;
  } else {
    memory = platform::allocate_pages(size);
    if (memory == nullptr) return ENOMEM;
  }
  slabs_[slab_count_] = {.memory = static_cast<std::byte*>(memory), .size = size, .is_in_file = in_file};
  // The child of a fork on another thread reads the list without the lock.
  std::atomic_signal_fence(std::memory_order_release);
  ++slab_count_;
  size_class.unused = static_cast<std::byte*>(memory);
  size_class.unused_size = size;
  size_class.total_size += size;
  return 0;
}

// A multiple of `least`. 0 if that would take the class past `limit`, or the pool past its own.
size_t SlotPool::next_slab_size(const SizeClass& size_class, size_t least, uint64_t limit) const {
  const uint64_t room =
      std::min(limit - size_class.total_size, size_limit_ - small_.total_size - large_.total_size);
  return std::min<uint64_t>(std::clamp(size_class.total_size, least, kLargestSlabSize), room) / least * least;
}

ChunkHeader* SlotPool::take(SizeClass& size_class, size_t slot_size) {
  ChunkHeader* slot = size_class.first_free;
  if (slot != nullptr) {
    size_class.first_free = next_free(slot);
  } else if (size_class.unused_size >= slot_size) {
    slot = reinterpret_cast<ChunkHeader*>(size_class.unused);
    slot->slot_kib = static_cast<uint16_t>(slot_size / 1024);
    size_class.unused += slot_size;
    size_class.unused_size -= slot_size;
    peak_size_.store(peak_size() + slot_size, std::memory_order_relaxed);
  }
  return slot;
}

ChunkHeader* SlotPool::take_small() {
  const platform::Holding holding(lock_);
  if (ChunkHeader* slot = take(small_, kSmallSlotSize)) return slot;
  const size_t size = next_slab_size(small_, kSmallestSlab, size_limit_);
  if (size == 0) return nullptr;
  const int error = file_size_ > 0 ? add_slab(small_, size, true) : 0;
  if (error != 0) {
    platform::warn_of_error("cannot grow", file_.path(), error, "events may be lost");
  }
  if (small_.unused_size == 0) add_slab(small_, size, false);
  return take(small_, kSmallSlotSize);
}

ChunkHeader* SlotPool::take_large(Quota quota) {
  const platform::Holding holding(lock_);
  if (ChunkHeader* slot = take(large_, large_slot_size_)) return slot;
  if (large_slot_size_ == kSmallSlotSize) return nullptr;
  if (quota == Quota::kLimited && large_.total_size >= kMostLargeSlots * kLargeSlotSize) return nullptr;
  // Most of a limited pool is left to small slots, since every thread needs one.
  const size_t size = next_slab_size(large_, std::max(large_slot_size_, kSmallestSlab), size_limit_ / 4);
  large_is_exhausted_ = large_is_exhausted_ || size == 0 || add_slab(large_, size, file_size_ > 0) != 0;
  return take(large_, large_slot_size_);
}

void SlotPool::give_back(ChunkHeader* slot) {
  const platform::Holding holding(lock_);
  slot->length = 0;
  std::atomic_signal_fence(std::memory_order_seq_cst);  // a kill must not find the link among records
  SizeClass& size_class = size_t{slot->slot_kib} * 1024 == kSmallSlotSize ? small_ : large_;
  next_free(slot) = size_class.first_free;
  size_class.first_free = slot;
}

bool SlotPool::survives_a_crash(const ChunkHeader* slot) const {
  const auto address = reinterpret_cast<uintptr_t>(slot);
  return std::ranges::any_of(std::span(slabs_.data(), slab_count_), [&](const Slab& slab) {
    return slab.is_in_file && address - reinterpret_cast<uintptr_t>(slab.memory) < slab.size;
  });
}

bool SlotPool::has_file() const { return header_ != nullptr && access(file_.path().c_str(), F_OK) == 0; }

void SlotPool::unlink_file() const {
  if (header_ != nullptr) unlink(file_.path().c_str());
}

void SlotPool::close(bool keep_file) {
  // Removing it first spares the kernel from writing out pages that nobody will read.
  if (keep_file) {
    file_.close();
  } else {
    file_.remove();
  }
  for (const Slab& slab : std::span(slabs_.data(), slab_count_))
    platform::blank_pages(slab.memory, slab.size);
}

void SlotPool::unmap() {
  for (const Slab& slab : std::span(slabs_.data(), slab_count_)) platform::free_pages(slab.memory, slab.size);
}

}  // namespace extrae::runtime
