#include "host/runtime/bound.h"

#include <algorithm>
#include <bit>

#include "host/runtime/slot_pool.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {
namespace {

using config::Setting;

constexpr uint64_t kKiB = 1024;
constexpr uint64_t kMiB = 1024 * kKiB;
constexpr uint64_t kSmallestBound = kMiB;
constexpr uint64_t kDefaultCircularSize = 8'000'000;  // Extrae's 500,000 events
constexpr ShareSizes kLargestShares{32 * kMiB, 8 * kMiB, 256 * kKiB};
// For the header, the list of raw files, and the file system's own blocks.
constexpr uint64_t kOverhead = 32 * kKiB;

// A block holds four large slots, so little is wasted at its end. Those make events cheaper, so there are few
// blocks until the slots have their usual size.
void choose_blocks(uint64_t size, Bound& bound) {
  const uint64_t wanted = std::clamp(std::max(std::min(size / 32, kMiB), size / 64), 48 * kKiB, 4 * kMiB);
  bound.large_slot_size =
      std::clamp(std::bit_floor(wanted / 4), format::kSmallSlotSize, format::kLargeSlotSize);
  // The page more is for the block's header, and for small chunks between full ones.
  bound.block_size = wanted / bound.large_slot_size * bound.large_slot_size + 4 * kKiB;
}

void divide(uint64_t size, Bound& bound) {
  choose_blocks(size, bound);
  bound.live_size = size / 4 / kSmallestSlab * kSmallestSlab;
  bound.most_blocks = (size - bound.live_size - kOverhead) / bound.block_size;
  bound.shares = {std::min(size / 16, kLargestShares[0]), std::min(size / 32, kLargestShares[1]),
                  std::min(size / 128, kLargestShares[2])};
}

}  // namespace

Bound plan_bound(const config::Settings& settings, uint64_t buffer_size) {
  if (settings.profiles()) return {};
  Bound bound{.max_age_ns = settings.number(Setting::kMaxAge), .shares = kLargestShares};
  if (const uint64_t size = settings.number(Setting::kMaxSize)) {
    if (size < kSmallestBound) {
      platform::warn({settings.source_of(Setting::kMaxSize), " is only ", platform::decimal(size),
                      " bytes; using the smallest bound, which is 1M"});
    }
    divide(std::max(size, kSmallestBound), bound);
  } else if (settings.is_on(Setting::kCircularBuffer)) {
    bound.circular_size = buffer_size != 0 ? buffer_size : kDefaultCircularSize;
    choose_blocks(4 * bound.circular_size, bound);
  } else if (bound.max_age_ns != 0) {
    choose_blocks(32 * kMiB, bound);
  }
  return bound;
}

}  // namespace extrae::runtime
