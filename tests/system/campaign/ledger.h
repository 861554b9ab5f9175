// The campaign's oracle. A writer is a numbered sequence of steps, and step N records the value N under the
// writer's own type. After each call has returned, the writer counts it in a mapped file that the runtime
// knows nothing of. tests/java/programs/Writers.java has the same layout and numbers.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace test {

struct alignas(64) Account {
  std::atomic<int64_t> steps;
  std::atomic<int64_t> enters;
  std::atomic<int64_t> leaves;
  std::atomic<int64_t> labels;
  std::atomic<int64_t> steps_before_end;  // as seen by the thread that was about to end the run
  std::atomic<int64_t> shape;             // 0 if there is no such writer
};

using Ledger = std::array<Account, 32>;

// What else a step does.
enum Shape : char {
  kPlain = 'e',
  kPair = 'n',         // a second event in the same call, too large for the short form
  kRegion = 'r',       // a region around it
  kLabels = 'l',       // now and then a label and a flush
  kTrack = 'f',        // it is recorded on a fiber's track
  kShortThreads = 't'  // the writer moves to a new thread now and then
};

inline constexpr uint32_t kFirstStepType = 1000;
inline constexpr uint32_t kFirstPairType = 1100;
inline constexpr int64_t kPairOffset = int64_t{1} << 40;

}  // namespace test
