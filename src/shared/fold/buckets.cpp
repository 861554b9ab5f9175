#include "shared/fold/buckets.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace extrae::fold {
namespace {

using format::BucketCount;

constexpr uint32_t kCellsForEach = 2;

}  // namespace

Buckets::Buckets(Arena& arena, uint32_t totals)
    : capacity_(totals * kForEachTotal),
      cells_(arena.take<uint32_t>(std::bit_ceil(capacity_ * kCellsForEach))),
      counts_(arena.take<BucketCount>(capacity_ + 1)) {}

// A count that would overflow goes on in a further entry.
void Buckets::add(BucketCount more) {
  if (const uint32_t index = cell_of(more.key);
      index != 0 && counts_[index].count <= UINT32_MAX - more.count) {
    counts_[index].count += more.count;
    return;
  }
  if (end_ > capacity_) return;
  if (end_ * kCellsForEach > mask_ + 1) {
    std::fill_n(cells_, mask_ + 1, 0);
    mask_ = mask_ * 2 + 1;
    --shift_;
    for (uint32_t index = 1; index < end_; ++index) cell_of(counts_[index].key) = index;
  }
  counts_[end_] = more;
  cell_of(more.key) = end_++;
}

void Buckets::save(RecordSink& sink) const {
  // Short records leave little of a chunk unused.
  constexpr size_t kInARecord = 126;
  for (std::span<const BucketCount> rest = all(); !rest.empty();) {
    const size_t count = std::min(rest.size(), kInARecord);
    sink.add(format::Tag::kBuckets, std::as_bytes(rest.first(count)));
    rest = rest.subspan(count);
  }
}

bool Buckets::load(std::span<const std::byte> payload, uint32_t totals_end) {
  for (BucketCount each{}; payload.size() >= sizeof each; payload = payload.subspan(sizeof each)) {
    std::memcpy(&each, payload.data(), sizeof each);
    if (each.total() >= totals_end || each.bucket() > format::kLastBucket) return false;
    add(each);
  }
  return true;
}

}  // namespace extrae::fold
