// The sets of counters that the settings name and that this machine can count. The caller serialises calls.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "shared/platform/fixed_text.h"

namespace extrae::modules::counters {

inline constexpr size_t kMostCounters = 8;

struct CounterSet {
  unsigned number = 0;  // its place in the settings, from 1
  int domain = 0;
  uint64_t change_after_ns = 0;  // 0 for never
  size_t size = 0;
  std::array<int, kMostCounters> codes{};
  std::array<uint32_t, kMostCounters> types{};
  std::array<platform::FixedText<280>, kMostCounters> labels{};
};

// Gives PAPI's status. Whatever it is, close_event_set releases `event_set`.
int start_event_set(const CounterSet& set, int& event_set);
void close_event_set(int& event_set);

// Signal-safe.
void define_labels(const CounterSet& set);

class Plan {
 public:
  // Tries each counter on the calling thread, and names in one line those that it leaves out.
  void read_settings();

  size_t size() const { return size_; }
  const CounterSet& operator[](size_t index) const { return sets_[index]; }

  // These need a set. `thread` counts the process's threads from 0.
  size_t first_set(unsigned thread) const;
  size_t set_after(size_t index, int steps) const;

 private:
  enum class Distribution : uint8_t { kFixed, kCyclic, kThreadCyclic, kBlock, kRandom };

  void read_distribution();

  std::array<CounterSet, 64> sets_{};
  size_t size_ = 0;
  Distribution distribution_ = Distribution::kFixed;
  size_t fixed_set_ = 0;
};

}  // namespace extrae::modules::counters
