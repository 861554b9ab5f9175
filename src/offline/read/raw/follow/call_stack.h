// The calls that are open on one followed thread or track.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <span>
#include <vector>

#include "offline/read/raw/follow/followed_names.h"
#include "shared/format/record.h"

namespace extrae::raw {

// Times are in ticks.
struct TickCall {
  Callee callee;
  uint32_t number = 0;  // as from FollowedNames
  bool is_span = false;
  bool is_recursive = false;
  uint64_t id = 0;
  uint64_t begin = 0;
  uint64_t inner = 0;  // the time of the calls inside it that have finished
  uint64_t end = 0;
};

class CallStack {
 public:
  // False if it forgot the outer half, since a program may go on entering and never leave.
  bool enter(TickCall call) {
    const bool has_room = open_.size() < kDeepest;
    if (!has_room) open_.erase(open_.begin(), open_.begin() + kDeepest / 2);
    call.is_recursive = std::ranges::any_of(open_.rbegin(), open_.rend(), [&](const TickCall& outer) {
      return outer.callee == call.callee ||
             (outer.number == call.number && call.number < FollowedNames::kUnknown);
    });
    open_.push_back(call);
    return has_room;
  }

  // `call` is as in a `leave_call`, or 0. The regions inside it have no end, and are dropped as the merger
  // does.
  std::optional<TickCall> leave_region(uint32_t region, uint32_t call, uint64_t ticks) {
    const auto is_of_region = [&](const TickCall& open) { return open.callee == Callee{0, region}; };
    const auto innermost = std::ranges::find_if(open_.rbegin(), open_.rend(), is_of_region);
    const auto own =
        call == 0 ? innermost : std::ranges::find_if(innermost, open_.rend(), [&](const TickCall& open) {
          return is_of_region(open) && format::call_id(open.begin) == call;
        });
    if (own == open_.rend()) return std::nullopt;
    const auto inside = own.base();
    const size_t depth = std::prev(inside) - open_.begin();
    if (own == innermost && inside != open_.end()) {
      open_.erase(
          std::remove_if(inside, open_.end(), [](const TickCall& open) { return open.callee.type == 0; }),
          open_.end());
    }
    return take(depth, ticks);
  }

  // Each type of events nests by itself.
  std::optional<TickCall> leave_type(uint32_t type, uint64_t ticks) {
    const auto innermost = find_type(type);
    if (innermost == open_.rend()) return std::nullopt;
    return take(std::prev(innermost.base()) - open_.cbegin(), ticks);
  }
  bool has_type(uint32_t type) const { return find_type(type) != open_.rend(); }

  // From the outermost.
  std::span<const TickCall> open() const { return open_; }
  void clear() { open_.clear(); }

 private:
  static constexpr size_t kDeepest = 4096;

  std::vector<TickCall>::const_reverse_iterator find_type(uint32_t type) const {
    return std::ranges::find_if(open_.rbegin(), open_.rend(),
                                [&](const TickCall& open) { return open.callee.type == type; });
  }

  TickCall take(size_t depth, uint64_t ticks) {
    TickCall call = open_[depth];
    open_.erase(open_.begin() + static_cast<ptrdiff_t>(depth));
    call.end = std::max(ticks, call.begin);
    if (depth > 0)
      open_[depth - 1].inner += call.number == FollowedNames::kRefused ? call.inner : call.end - call.begin;
    return call;
  }

  std::vector<TickCall> open_;
};

}  // namespace extrae::raw
