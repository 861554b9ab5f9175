#include "host/modules/cuda/launches.h"

#include <array>
#include <atomic>

#include "host/modules/support/runtime.h"

namespace extrae::modules::cuda {
namespace {

constexpr uint32_t kIndexMask = (1U << 20) - 1;

// The place in the table gives an id's low bits, which leaves them for flags.
struct Launch {
  uint32_t id_and_flags;
  uint32_t gate;  // differs from run to run
};
constexpr uint32_t kIsUsed = 1;
constexpr uint32_t kAwaitsArrow = 2;

// Pages cost memory once they are touched. CUPTI's own locks order a launch before its work.
alignas(8) constinit std::array<Launch, kIndexMask + 1> launches{};

std::atomic_ref<Launch> place_of(uint32_t correlation) {
  return std::atomic_ref<Launch>(launches[correlation & kIndexMask]);
}

}  // namespace

void note_launch(uint32_t correlation, bool was_recorded) {
  place_of(correlation)
      .store({(correlation & ~kIndexMask) | kIsUsed | kAwaitsArrow,
              was_recorded ? read_gate() : EXTRAE_GATE_CLOSED},
             std::memory_order_relaxed);
}

Decision decide_work(uint32_t correlation) {
  Launch launch = place_of(correlation).load(std::memory_order_relaxed);
  const uint32_t gate = read_gate();
  if ((launch.id_and_flags & ~kAwaitsArrow) != ((correlation & ~kIndexMask) | kIsUsed))
    return gate == EXTRAE_GATE_CLOSED ? Decision::kLeaveOut : Decision::kRecord;
  if (launch.gate == EXTRAE_GATE_CLOSED || (gate != EXTRAE_GATE_CLOSED && gate != launch.gate))
    return Decision::kLeaveOut;
  if ((launch.id_and_flags & kAwaitsArrow) == 0) return Decision::kRecord;
  place_of(correlation)
      .compare_exchange_strong(launch, {launch.id_and_flags & ~kAwaitsArrow, launch.gate},
                               std::memory_order_relaxed);
  return Decision::kRecordWithArrow;
}

}  // namespace extrae::modules::cuda
