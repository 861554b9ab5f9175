// Turns one thread's readings of its CPU clock into increases for the row that it is on. An increase says
// something about a row only if the thread was alone there since its previous reading.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace extrae::raw {

struct RowVisits {
  uint32_t present = 0;  // threads
  uint32_t arrivals = 0;
};

class CpuReadings {
 public:
  // Null if the thread has ended, or its row stands for something else, such as a virtual thread.
  void move_to(RowVisits* row) {
    if (row == row_) return;
    if (row_ != nullptr) --row_->present;
    row_ = row;
    arrivals_at_reading_.reset();
    if (row_ != nullptr) *row_ = {row_->present + 1, row_->arrivals + 1};
  }

  bool is_alone() const { return row_ != nullptr && row_->present == 1; }

  // The value for the trace, if it gets one. The child of a vfork has a younger clock, and its parent's
  // stream.
  std::optional<int64_t> take(uint64_t cpu_ns) {
    if (!is_alone() || cpu_ns < cpu_ns_) return std::nullopt;
    const uint64_t increase = cpu_ns - std::exchange(cpu_ns_, cpu_ns);
    if (std::exchange(arrivals_at_reading_, row_->arrivals) != row_->arrivals) return 0;
    return static_cast<int64_t>(std::clamp<uint64_t>(increase, 1, INT64_MAX));
  }

 private:
  RowVisits* row_ = nullptr;
  std::optional<uint32_t> arrivals_at_reading_;
  uint64_t cpu_ns_ = 0;
};

}  // namespace extrae::raw
