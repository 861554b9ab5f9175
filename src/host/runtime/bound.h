// How a bounded recording divides its room, as the settings ask.
#pragma once

#include <array>
#include <cstdint>

#include "shared/config/settings.h"
#include "shared/format/chunk.h"

namespace extrae::runtime {

inline constexpr uint64_t kNoLimit = UINT64_MAX;

// Definitions that are never dropped have three shares, so that a flood of one kind leaves room for the
// others: those of what has a handle, labels of all sorts, and the names of fibers.
enum class Share : uint8_t { kHandles, kLabels, kFibers };
using ShareSizes = std::array<uint64_t, 3>;

// Sizes are in bytes.
struct Bound {
  uint64_t block_size = 0;  // 0 if the recording is not bounded
  size_t large_slot_size = format::kLargeSlotSize;
  uint64_t most_blocks = kNoLimit;
  uint64_t circular_size = 0;  // if not 0, there are just enough blocks to keep so much
  uint64_t max_age_ns = 0;
  uint64_t live_size = kNoLimit;
  ShareSizes shares{};

  bool exists() const { return block_size != 0; }
  // Of records, about the least that are kept. 0 if the size is not bounded.
  uint64_t kept_size() const {
    return most_blocks != kNoLimit ? most_blocks * block_size / 4 * 3 : circular_size;
  }
  bool is_by_size() const { return most_blocks != kNoLimit || circular_size != 0; }
};

// `buffer_size` is the one that was chosen for the first thread, or 0.
Bound plan_bound(const config::Settings& settings, uint64_t buffer_size);

}  // namespace extrae::runtime
