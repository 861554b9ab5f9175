#include "host/runtime/block_ring.h"

#include <algorithm>
#include <cerrno>
#include <utility>

#include "host/runtime/tick_clock.h"
#include "shared/format/chunk_builder.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/pages.h"

namespace extrae::runtime {
namespace {

// The newest block is partly filled, and the oldest is kept only for its names.
constexpr uint64_t kFewestKept = 3;

}  // namespace

int BlockRing::open(platform::GuardedFile& file, const Bound& bound, const TickClock& clock) {
  file_ = &file;
  bound_ = &bound;
  clock_ = &clock;
  return begin_block(Use::kLasting);
}

void BlockRing::release() {
  if (!blocks_.empty()) platform::free_pages(blocks_.data(), blocks_.size_bytes());
}

uint64_t BlockRing::offset_of(uint32_t index) const {
  return sizeof(format::FileHeader) + uint64_t{index} * bound_->block_size;
}

int BlockRing::write(const format::ChunkHeader& header, std::span<const std::byte> records) {
  const platform::Holding holding(lock_);
  if (header.stream == format::kDefinitionStream) return write_lasting(header, records);
  int error = 0;
  if (newest() == 0 || length_ + sizeof header + records.size() > capacity()) error = begin_block(Use::kRing);
  if (error == 0) error = write_in_newest(header, records);
  // A file system that cannot reserve blocks may be full all the same, and then the oldest still has room.
  const bool is_in_oldest = error != 0 && length_ > 0 && begin_block(Use::kRing, true) == 0;
  return is_in_oldest ? write_in_newest(header, records) : error;
}

int BlockRing::write_in_newest(format::ChunkHeader header, std::span<const std::byte> records) {
  header.checksum = format::checksum_in_block(header.checksum, newest());
  const uint64_t offset = offset_of(newest_index_) + sizeof(format::BlockHeader) + length_;
  const int error = file_->write_at(offset, format::bytes_of(header), records);
  if (error == 0) length_ += sizeof header + records.size();
  return error;
}

int BlockRing::write_lasting(const format::ChunkHeader& header, std::span<const std::byte> records) {
  if (header.sequence == lasting_chunks_) {
    lasting_length_ += std::exchange(last_lasting_size_, 0);
    if (lasting_length_ + format::kSmallSlotSize > capacity()) {
      if (const int error = begin_block(Use::kLasting)) return error;
    }
  }
  const uint64_t offset = offset_of(lasting_index_) + sizeof(format::BlockHeader) + lasting_length_;
  if (const int error = file_->write_at(offset, format::bytes_of(header), records)) return error;
  last_lasting_size_ = sizeof header + records.size();
  lasting_chunks_ = header.sequence + 1;
  return 0;
}

void BlockRing::follow_age() {
  constexpr uint64_t kBlocksInAge = 4;
  if (bound_->is_by_size()) return;
  const platform::Holding holding(lock_);
  if (newest() != 0 &&
      platform::monotonic_ns() - blocks_[newest_index_].begin_ns > bound_->max_age_ns / kBlocksInAge)
    begin_block(Use::kRing);
}

bool BlockRing::may_grow() const {
  if (bound_->circular_size == 0) return kept_count() + lasting_blocks_ < bound_->most_blocks;
  const uint64_t whole_blocks = std::max<uint64_t>(kept_count(), 2) - 2;
  return whole_blocks * (capacity() - bound_->large_slot_size) <
         bound_->circular_size + slot_bytes_.load(std::memory_order_relaxed);
}

// The complete stretch begins with the second oldest block, so that must be older than the age.
uint64_t BlockRing::count_expired(uint64_t now_ns) const {
  if (bound_->max_age_ns == 0) return 0;
  uint64_t count = 0;
  for (uint32_t index = oldest_index_; count + kFewestKept <= kept_count(); ++count) {
    index = blocks_[index].next;
    if (now_ns - blocks_[blocks_[index].next].begin_ns < bound_->max_age_ns) break;
  }
  return count;
}

// The lowest, so that the end of the file becomes free after a burst. It stays free until it has a header.
int BlockRing::take_free_block(uint32_t& index) {
  if (first_free_ == blocks_.size()) {
    const size_t count = std::max<size_t>(2 * blocks_.size(), 256);
    auto* larger = static_cast<Block*>(platform::allocate_pages(count * sizeof(Block)));
    if (larger == nullptr) return ENOMEM;
    std::ranges::copy(blocks_, larger);
    release();
    blocks_ = {larger, count};
  }
  index = first_free_;
  // A process that records little must take little disk.
  if (newest() == 0) return 0;
  const int error = file_->reserve(offset_of(index), bound_->block_size);
  if (error == 0 || kept_count() < kFewestKept) return 0;
  platform::warn_of_error("cannot grow", file_->path(), error, "less of the recording is kept");
  file_->truncate(offset_of(count_));
  return error;
}

void BlockRing::drop_oldest(uint32_t reused) {
  const uint32_t index = std::exchange(oldest_index_, blocks_[oldest_index_].next);
  ++first_kept_;
  if (index == reused) return;
  blocks_[index].use = Use::kFree;
  first_free_ = std::min(first_free_, index);
  file_->discard(offset_of(index), bound_->block_size);
}

int BlockRing::begin_block(Use use, bool must_reuse) {
  const format::ClockAnchor now = clock_->anchor();
  uint64_t dropped = count_expired(now.monotonic_ns);
  uint32_t index = oldest_index_;
  while (first_free_ < count_ && blocks_[first_free_].use != Use::kFree) ++first_free_;
  const bool takes_free = dropped > 0 ? first_free_ < oldest_index_
                                      : may_grow() || (use == Use::kLasting && bound_->circular_size != 0);
  if (must_reuse || !takes_free || take_free_block(index) != 0) {
    if (kept_count() < kFewestKept) return ENOMEM;
    index = oldest_index_;
    dropped = std::max<uint64_t>(dropped, 1);
  }

  format::BlockHeader header{.magic = format::kBlockMagic,
                             .size = static_cast<uint32_t>(bound_->block_size),
                             .number = use == Use::kRing ? newest() + 1 : format::kLastingBlock,
                             .first_kept = first_kept() + dropped,
                             .begin_ticks = now.ticks,
                             .previous_length = static_cast<uint32_t>(length_),
                             .lasting_chunks = lasting_chunks_,
                             .max_age_ns = bound_->max_age_ns,
                             .begin_wall_ns = now.wall_ns,
                             .checksum = 0};
  header.checksum = format::block_checksum(header);
  if (const int error = file_->write_at(offset_of(index), format::bytes_of(header))) return error;

  for (; dropped > 0; --dropped) drop_oldest(index);
  blocks_[index] = {.begin_ns = now.monotonic_ns, .next = 0, .use = use};
  count_ = std::max(count_.load(), index + 1);
  if (blocks_[count_ - 1].use == Use::kFree) {
    while (blocks_[count_ - 1].use == Use::kFree) --count_;
    file_->truncate(offset_of(count_));
  }
  if (use == Use::kLasting) {
    ++lasting_blocks_;
    lasting_index_ = index;
    lasting_length_ = 0;
  } else {
    (newest() == 0 ? oldest_index_ : blocks_[newest_index_].next) = index;
    newest_index_ = index;
    length_ = 0;
    ++newest_;
  }
  return 0;
}

}  // namespace extrae::runtime
