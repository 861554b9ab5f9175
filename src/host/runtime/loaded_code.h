// Tells the recording which file the code at an address came from, so that the merger can name it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <span>

#include "host/runtime/gate.h"

namespace extrae::runtime {

// Written under the process lock. `epoch` is stored last with release, and loaded first with acquire.
struct DefinedCode {
  std::atomic<uint32_t> epoch{kUnsettled};  // in which the recording was last known to have it
  uint32_t recording = 0;
  std::atomic<uint64_t> begin{0};
  std::atomic<uint64_t> end{0};
  std::atomic<uint64_t> identity{0};
};

template <size_t Size>
struct CodeTable {
  std::array<DefinedCode, Size> entries{};
  std::atomic<size_t> count{0};  // stored with release once the entry is filled
};

template <size_t Size>
std::span<DefinedCode> used(CodeTable<Size>& table) {
  return {table.entries.data(), table.count.load(std::memory_order_acquire)};
}

// The objects that cannot be unloaded.
[[gnu::visibility("hidden")]] extern constinit CodeTable<64> permanent_code;

[[gnu::always_inline]] inline bool is_defined_for_good(uint64_t address, uint32_t epoch) {
  // NOLINTNEXTLINE(readability-use-anyofallof): the algorithm is not inlined
  for (const DefinedCode& entry : used(permanent_code)) {
    if (entry.epoch.load(std::memory_order_acquire) == epoch && address >= entry.begin && address < entry.end)
        [[likely]] {
      return true;
    }
  }
  return false;
}

// Extrae_event has no time to look at its value, so this defines the program and the caller's object for
// every recording. Calls that have the time look at the flag, which orders nothing.
void expect_addresses_in_events(uintptr_t caller);
[[gnu::visibility("hidden")]] extern constinit std::atomic<bool> events_hold_addresses;

void define_code_at_nonzero(uint64_t address);

// Call it before recording the address, so that a kill cannot come between. Signal-safe; it locks only for
// an object that is new to the recording.
inline void define_code_at(uint64_t address) {
  if (address != 0) define_code_at_nonzero(address);
}

}  // namespace extrae::runtime
