// Folds one thread's states, as the merge does: the latest that is held is shown, and with none the thread is
// running, or in a pause disabled.
#pragma once

#include <cstdint>
#include <span>

#include "shared/fold/arena.h"
#include "shared/fold/table.h"
#include "shared/format/totals.h"

namespace extrae::fold {

class States {
 public:
  // Deeper ones are not shown.
  static constexpr uint32_t kMostHeld = 4096;

  States(Arena& arena, Table& table, format::Standing& standing);

  // Gives the time up to now to the state and to `row`. Call it before each change of either.
  void pass_time(uint32_t row, const format::PauseClock& pauses);
  void hold(format::OpenState state);
  // With region 0, the latest that was pushed.
  void release(uint32_t region);

  std::span<const format::OpenState> held() const { return {held_, count_}; }

 private:
  Table& table_;
  format::Standing& standing_;
  format::OpenState* held_;
  uint32_t count_ = 0;
};

}  // namespace extrae::fold
