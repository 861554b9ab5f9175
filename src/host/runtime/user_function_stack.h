// Which of the user functions that a thread is in were entered while recording. Extrae_user_function's end
// gets nothing from its beginning, and must be recorded, even during a pause, exactly if that was.
#pragma once

#include <array>
#include <cstdint>

namespace extrae::runtime {

// Only the depths at which recording went off or on are stored, so recursion takes no room.
class UserFunctionStack {
 public:
  bool empty() const { return depth_ == 0; }
  // False once recording has gone off too often in the open functions. Further ones are then left out whole.
  bool has_room() const { return count_ < switches_.size(); }

  void push(bool is_recorded) {
    if (is_recorded != is_top_recorded() && has_room()) switches_[count_++] = depth_;
    ++depth_;
  }
  // True if there is none.
  bool is_top_recorded() const { return count_ % 2 == 0; }
  void pop() {
    if (empty()) return;
    --depth_;
    if (count_ > 0 && switches_[count_ - 1] == depth_) --count_;
  }

 private:
  uint32_t depth_ = 0;
  std::array<uint32_t, 7> switches_{};  // an odd number, so that the last is one to off
  uint8_t count_ = 0;
};

}  // namespace extrae::runtime
