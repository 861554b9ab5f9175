// Which named regions the filter file excludes, and which are in a category that is off. Programs keep a
// region's number for as long as they run, while each session has a filter of its own, so the decision is
// looked up by number at every enter and leave.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shared/config/settings.h"

namespace extrae::runtime {

// Regions are numbered from 1. The number after this is shared by all that find no room.
inline constexpr uint32_t kMostRegions = 250'000;

// The accesses are relaxed. A thread gets a decision with the region's number, or with the process lock when
// it joins a recording.
struct RegionDecisions {
  std::atomic<uint32_t> highest_checked{0};  // higher ones are kept, and need nothing but their record
  std::atomic<uint32_t> highest_excluded{0};
  std::atomic<uint32_t> highest_off{0};                                         // it only grows
  using Bits = std::array<std::atomic<uint64_t>, (kMostRegions + 1) / 64 + 1>;  // one for each region
  Bits is_kept{};
  Bits is_off{};
};
[[gnu::visibility("hidden")]] extern constinit RegionDecisions region_decisions;

// The one comparison that the fast paths make.
[[gnu::always_inline]] inline bool needs_check(uint32_t region) {
  return region <= region_decisions.highest_checked.load(std::memory_order_relaxed);
}

// It is true for 0, which is no region.
[[gnu::always_inline]] inline bool is_excluded(uint32_t region) {
  if (region > region_decisions.highest_excluded.load(std::memory_order_relaxed)) [[likely]] {
    return false;
  }
  return (region_decisions.is_kept[region / 64].load(std::memory_order_relaxed) >> region % 64 & 1) == 0;
}

[[gnu::always_inline]] inline bool may_begin(uint32_t region) {
  return !is_excluded(region) &&
         (region > region_decisions.highest_off.load(std::memory_order_relaxed) ||
          (region_decisions.is_off[region / 64].load(std::memory_order_relaxed) >> region % 64 & 1) == 0);
}

// The rest need the process lock. The first does nothing if it has been called since the second, so that a
// forked child keeps its parent's filter.
void read_region_filter(const config::Settings& settings);
void forget_region_filter();
// For as long as counters are read at regions.
void check_every_region(bool is_needed);
// Takes the payload of a `region`, and stores the decision. False if the region is excluded.
bool filter_region(std::span<const std::byte> definition);
// For a region whose category has been switched.
void set_region_off(uint32_t region, bool is_off);

}  // namespace extrae::runtime
