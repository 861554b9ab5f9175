// Folds a timeline's events and regions, as the report does a trace's: values of all types are on one stack
// in order of beginning, a moment belongs to the top one, and its path is the whole stack. Times must not run
// backwards on a timeline.
#pragma once

#include <array>
#include <cstdint>

#include "shared/fold/meanings.h"
#include "shared/fold/table.h"
#include "shared/fold/timelines.h"
#include "shared/format/decoded.h"

namespace extrae::fold {

class Values {
 public:
  static constexpr uint32_t kDeepestPath = 256;
  // With more, a type that has no labels is taken for a counter.
  static constexpr uint32_t kMostUndescribed = 64;

  Values(Arena& arena, uint32_t capacity, Table& table, Timelines& timelines, const Meanings& meanings);

  // Before a run of records, since definitions may have come.
  void forget_uses() { recent_ = {}; }

  [[gnu::always_inline]] void event(Timeline& timeline, uint64_t time, uint32_t type, uint64_t value,
                                    uint32_t detail = 0) {
    Recent& recent = recent_[format::type_entry(type)];
    if (recent.type != type || recent.row != timeline.open.row) [[unlikely]] {
      recent = look_up(timeline.open.row, type);
    }
    Total& total = table_[recent.total];
    const auto number = static_cast<int64_t>(value);
    add_integers(total, number, number, value, number < 0 ? UINT64_MAX : 0);
    ++total.count;
    if (recent.use != format::Use::kCounter) change(timeline, {time, value, type, detail, 0, 0}, recent);
  }

  // A `real_event`, a `text` or a `call_stack`.
  void add_rarer(uint32_t row, const format::Record& record);

  void enter(Timeline& timeline, uint64_t time, uint32_t region, const RegionMeaning& meaning,
             uint32_t call) {
    begin(timeline, {time, meaning.value, meaning.type, 0, region, call}, true);
  }
  // The innermost that is open, or null.
  static Frame* find_region(const Timeline& timeline, uint32_t region) {
    Frame* frame = timeline.tops[0];
    while (frame != nullptr && frame->open.region != region) frame = frame->below;
    return frame;
  }
  // One whose end was not recorded adds its time to the totals, but no duration.
  void close(Timeline& timeline, Frame& frame, uint64_t time, bool is_measured = true);

  // Puts back a value that was open, without counting it again.
  bool reopen(Timeline& timeline, const format::OpenValue& open);

 private:
  struct Recent {
    uint32_t type;
    uint32_t row;
    uint32_t total;
    format::Use use;
  };

  Recent look_up(uint32_t row, uint32_t type);
  void mark_routine_of_new_thread(Timeline& timeline, uint64_t time);
  void change(Timeline& timeline, format::OpenValue open, Recent& recent);
  bool admits(Timeline& timeline, const format::OpenValue& open, Recent& recent);
  void begin(Timeline& timeline, const format::OpenValue& open, bool nests);
  void pass_time(Timeline& timeline, uint64_t time);
  void place(const Timeline& timeline, Frame& frame, uint32_t depth);
  void place_slowly(const Timeline& timeline, Frame& frame, uint32_t depth);

  Table& table_;
  Timelines& timelines_;
  const Meanings& meanings_;
  Placement* placements_;  // by path, once it has been worked out
  std::array<Recent, std::tuple_size_v<format::TypeTable>> recent_{};
};

}  // namespace extrae::fold
