#include "shared/fold/values.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"

namespace extrae::fold {

using format::Fault;
using format::OpenValue;
using format::Use;

namespace {

TotalKey key_of(TotalKind kind, uint32_t parent, const OpenValue& open) {
  return {kind, parent, open.type, open.detail, open.value};
}

}  // namespace

Values::Values(Arena& arena, uint32_t capacity, Table& table, Timelines& timelines, const Meanings& meanings)
    : table_(table),
      timelines_(timelines),
      meanings_(meanings),
      placements_(arena.take<Placement>(capacity + Table::kSpare + 1)) {}

Values::Recent Values::look_up(uint32_t row, uint32_t type) {
  const uint32_t index = table_.index_of({TotalKind::kIntegers, row, type});
  Total& total = table_[index];
  Use use = meanings_.use_of(type);
  if (use == Use::kUndescribed && (total.second & bit_of(Use::kCounter)) != 0) use = Use::kCounter;
  total.second |= bit_of(use);
  return {type, row, index, use};
}

// Whether a value of an undescribed type is to be timed. There may be no end of virtual threads, and the last
// such value of each would stay open, so theirs are only counted.
bool Values::admits(Timeline& timeline, const OpenValue& open, Recent& recent) {
  const TotalKey key = key_of(TotalKind::kValue, timeline.open.row, open);
  Total& type = table_[recent.total];
  if (table_.find(key) == 0 && static_cast<uint32_t>(++type.second) > kMostUndescribed) {
    recent.use = Use::kCounter;
    type.second |= bit_of(Use::kCounter);
    return false;
  }
  if (table_[timeline.open.row].key.type != static_cast<uint32_t>(format::RowKind::kVirtualThreads))
    return true;
  ++table_.of(key).count;
  return false;
}

// A routine also shows on the creator of its thread, just before the call, where it does not run.
void Values::mark_routine_of_new_thread(Timeline& timeline, uint64_t time) {
  Frame* top = timeline.tops[0];
  if (top == nullptr || top->open.type != format::kThreadRoutineType || top->open.begin != time) return;
  --table_[top->placement.path].count;
  --table_[top->placement.value].count;
  top->open.detail = format::kOfNewThread;
  place_slowly(timeline, *top, timeline.depth);
  ++table_[top->placement.path].count;
  ++table_[top->placement.value].count;
}

void Values::change(Timeline& timeline, OpenValue open, Recent& recent) {
  constexpr uint64_t kCreate = 2;
  if (open.type == format::kPthreadCallType && open.value == kCreate)
    mark_routine_of_new_thread(timeline, open.begin);
  const bool nests = recent.use == Use::kNested || recent.use == Use::kSideNested;
  if (recent.use < Use::kSlices) open.detail = format::kOutsidePaths;
  if (nests && open.value == 0 && timeline.open.left_out > 0) {
    --timeline.open.left_out;
    return;
  }
  if (!nests || open.value == 0) {
    const auto find_in = [&](Frame* frame) {
      while (frame != nullptr && frame->open.type != open.type) frame = frame->below;
      return frame;
    };
    Frame* frame = find_in(timeline.tops[is_on_side(open) ? 1 : 0]);
    // It may have begun before the type was described.
    if (frame == nullptr && !is_on_side(open)) frame = find_in(timeline.tops[1]);
    if (frame != nullptr) {
      close(timeline, *frame, open.begin);
    } else if (recent.use == Use::kNested) {
      table_.count(Fault::kStrayEnd);
    }
  }
  if (open.value != 0 && (recent.use != Use::kUndescribed || admits(timeline, open, recent)))
    begin(timeline, open, nests);
}

inline void Values::pass_time(Timeline& timeline, uint64_t time) {
  if (const Frame* top = timeline.tops[0]) table_[top->placement.path].sum += time - timeline.open.since;
  timeline.open.since = time;
}

// The placement depends on the path alone, so the stack is searched once for each. Beyond the deepest path,
// or without room for more, a value's own time goes to a total that hangs from that path or from the row.
void Values::place_slowly(const Timeline& timeline, Frame& frame, uint32_t depth) {
  const OpenValue& open = frame.open;
  Placement& placement =
      frame.placement = {table_.index_of(key_of(TotalKind::kValue, timeline.open.row, open)), 0, 0, 0};
  for (const Frame* below = frame.below; below != nullptr && placement.is_recursive == 0;
       below = below->below) {
    if (below->open.type != open.type) continue;
    if (placement.outer == 0) placement.outer = below->placement.value;
    placement.is_recursive = below->open.value == open.value && below->open.detail == open.detail ? 1 : 0;
  }
  if (is_on_side(open)) return;
  uint32_t parent = frame.below != nullptr ? frame.below->placement.path : timeline.open.row;
  if (const TotalKey& above = table_[parent].key; above.kind == TotalKind::kBeyond) {
    parent = above.parent != 0 ? above.parent : timeline.open.row;
  } else if (depth <= kDeepestPath) {
    placement.path = table_.try_index(key_of(TotalKind::kPath, parent, open));
    if (placement.path != 0) {
      placements_[placement.path] = placement;
      return;
    }
    parent = timeline.open.row;
  }
  placement.path = table_.index_of(key_of(TotalKind::kBeyond, parent, open));
}

inline void Values::place(const Timeline& timeline, Frame& frame, uint32_t depth) {
  const uint32_t parent = frame.below != nullptr ? frame.below->placement.path : timeline.open.row;
  frame.placement = placements_[table_.find(key_of(TotalKind::kPath, parent, frame.open))];
  if (frame.placement.path == 0) [[unlikely]] {
    place_slowly(timeline, frame, depth);
  }
}

void Values::begin(Timeline& timeline, const OpenValue& open, bool nests) {
  const bool is_side = is_on_side(open);
  if (!is_side) pass_time(timeline, open.begin);
  Frame* frame = nests && timeline.open.left_out > 0 ? nullptr : timelines_.push(timeline, is_side);
  if (frame == nullptr) [[unlikely]] {
    timeline.open.left_out += nests ? 1 : 0;
    table_.count(Fault::kNoRoom);
    return;
  }
  frame->open = open;
  if (is_side) {
    place_slowly(timeline, *frame, 0);
  } else {
    place(timeline, *frame, timeline.depth);
    ++table_[frame->placement.path].count;
  }
  ++table_[frame->placement.value].count;
}

bool Values::reopen(Timeline& timeline, const OpenValue& open) {
  Frame* frame = timelines_.push(timeline, is_on_side(open));
  if (frame == nullptr) return false;
  frame->open = open;
  place_slowly(timeline, *frame, timeline.depth);
  return true;
}

// `first` is the time as the innermost of its type, and `second` the time with recursion counted once.
void Values::close(Timeline& timeline, Frame& frame, uint64_t time, bool is_measured) {
  const bool is_side = is_on_side(frame.open);
  if (!is_side) pass_time(timeline, time);
  const uint64_t duration = time - frame.open.begin;
  Total& total = table_[frame.placement.value];
  if (is_measured) [[likely]] {
    add_duration(total, duration);
    table_.buckets().count(frame.placement.value, duration);
  } else {
    ++table_.of({TotalKind::kUnmeasured, frame.placement.value}).count;
  }
  total.first += duration;
  if (frame.placement.outer != 0) table_[frame.placement.outer].first -= duration;
  if (frame.placement.is_recursive == 0) total.second += duration;

  Frame* const above = frame.above;
  timelines_.remove(timeline, frame);
  if (is_side || above == nullptr) [[likely]] {
    return;
  }
  // Those that outlive it go on under shorter paths.
  uint32_t depth = timeline.depth;
  for (const Frame* each = above; each != nullptr; each = each->above) --depth;
  for (Frame* each = above; each != nullptr; each = each->above) place(timeline, *each, ++depth);
}

void Values::add_rarer(uint32_t row, const format::Record& record) {
  if (record.tag == format::Tag::kRealEvent) {
    const auto real = std::bit_cast<double>(record.value);
    if (!std::isfinite(real)) {
      table_.count(Fault::kNotFinite);
      return;
    }
    Total& total = table_.of({TotalKind::kReals, row, record.operand});
    add_reals(total, real, real, real);
    ++total.count;
  } else if (record.tag == format::Tag::kText) {
    const uint32_t type = format::fields_of<format::Text>(record).type;
    const uint64_t value = table_.keep_text(record.rest.subspan(std::min(sizeof type, record.rest.size())));
    ++table_.of({TotalKind::kMark, row, type, 0, value}).count;
  } else {
    const auto stack = format::fields_of<format::CallStack>(record);
    uint32_t level = stack.first_level;
    for (size_t offset = sizeof stack; offset + format::kWordSize <= record.rest.size();
         offset += format::kWordSize, ++level) {
      uint64_t address = 0;
      std::memcpy(&address, record.rest.data() + offset, sizeof address);
      if (address == 0 || level > format::kDeepestLevel) continue;
      ++table_.of({TotalKind::kAddress, row, stack.type, level, address}).count;
      table_[row].count += 2;  // a function and a line
    }
  }
  if (record.tag != format::Tag::kCallStack) ++table_[row].count;
}

}  // namespace extrae::fold
