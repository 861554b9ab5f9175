#include "host/api/function_settings.h"

#include <array>
#include <atomic>

#include "host/runtime/gate.h"
#include "host/runtime/process.h"

namespace extrae::api {
namespace {

constexpr uint64_t kWordBits = 64;

// Stored last with release, and loaded first with acquire.
constinit std::atomic<uint32_t> epoch_of_reading{runtime::kClosed};
constinit std::array<std::atomic<uint64_t>, 2> level_bits{};
constinit std::atomic<bool> has_counters{false};

// The text is in its normal form, such as "1-3,5".
void store_levels(std::string_view ranges) {
  std::array<uint64_t, 2> bits{};
  platform::for_each_range(ranges, [&bits](uint64_t first, std::optional<uint64_t> last) {
    const uint64_t deepest = std::min<uint64_t>(last.value_or(first), format::kDeepestLevel);
    for (uint64_t level = std::max<uint64_t>(first, 1); level <= deepest; ++level)
      bits[(level - 1) / kWordBits] |= uint64_t{1} << (level - 1) % kWordBits;
  });
  level_bits[0] = bits[0];
  level_bits[1] = bits[1];
}

void refresh() {
  if (epoch_of_reading.load(std::memory_order_acquire) == runtime::read_epoch()) return;
  const runtime::LockedProcess process;
  store_levels(process->settings().text(config::Setting::kMpiCaller));
  has_counters = process->settings().is_on(config::Setting::kFunctionCounters);
  epoch_of_reading.store(runtime::read_epoch(), std::memory_order_release);
}

}  // namespace

Levels caller_levels() {
  refresh();
  return Levels(level_bits[1]) << kWordBits | Levels(level_bits[0]);
}

bool reads_counters_at_functions() {
  refresh();
  return has_counters;
}

}  // namespace extrae::api
