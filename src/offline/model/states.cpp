#include "offline/model/states.h"

#include <array>

namespace extrae::model {

std::map<uint32_t, StateKind> standard_states() {
  static constexpr auto kStates = std::to_array<std::pair<const char*, uint32_t>>({
      {"Idle", 0x75C3FF},
      {"Running", 0x0000FF},
      {"Not created", 0xFFFFFF},
      {"Waiting a message", 0xFF0000},
      {"Blocking Send", 0xFF00AE},
      {"Synchronization", 0xB30000},
      {"Test/Probe", 0x00FF00},
      {"Scheduling and Fork/Join", 0xFFFF00},
      {"Wait/WaitAll", 0xEB0000},
      {"Blocked", 0x00A200},
      {"Immediate Send", 0xFF00FF},
      {"Immediate Receive", 0x6464B1},
      {"I/O", 0xACAE29},
      {"Group Communication", 0xFF901A},
      {"Tracing Disabled", 0x02FFB1},
      {"Others", 0xC0E000},
      {"Send Receive", 0x424242},
      {"Memory transfer", 0xFF0060},
      {"Profiling", 0xA9A9A9},
      {"On-line analysis", 0xA90000},
      {"Remote memory access", 0x006DFF},
      {"Atomic memory operation", 0xC83D44},
      {"Memory ordering operation", 0xC84200},
      {"Distributed locking", 0x002900},
      {"Overhead", 0x8B79B1},
      {"One-sided op", 0x747474},
      {"Startup latency", 0xC83259},
      {"Waiting links", 0xFFAB62},
      {"Data copy", 0x0044BD},
      {"RTT", 0x342B00},
      {"Allocating memory", 0xFF2E00},
      {"Freeing memory", 0x64D820},
      {"Configuring accelerator", 0x76B900},
      {"Stream Registration", 0x50B9A0},
  });
  std::map<uint32_t, StateKind> states;
  for (uint32_t state = 0; state < kStates.size(); ++state)
    states[state] = {kStates[state].first, kStates[state].second};
  return states;
}

}  // namespace extrae::model
