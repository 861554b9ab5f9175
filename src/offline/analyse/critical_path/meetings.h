// Collectives and barriers that are under way. Whoever leaves one has waited for the last to arrive.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <tuple>

#include "offline/analyse/critical_path/waits.h"

namespace extrae::report::critical {

class Meetings {
 public:
  // Who meets, and at what.
  using Key = std::tuple<uint32_t, int64_t, uint32_t, int64_t>;

  struct Meeting {
    Key key;
    bool holds_all;
    Cause last{};
  };
  using Seat = std::shared_ptr<Meeting>;

  // If nobody can leave before all have come, the first to leave ends it, and the key serves for the next.
  // That needs no counting, so it holds in a trace that begins in the middle of a run.
  Seat arrive(const Key& key, bool holds_all, uint32_t thread, uint64_t time) {
    Seat& seat = open_[key];
    if (seat == nullptr) seat = std::make_shared<Meeting>(Meeting{key, holds_all});
    seat->last = {time, Reason::kLastArrival, thread};
    return seat;
  }

  Cause leave(Seat& own) {
    const Seat seat = std::move(own);
    if (seat == nullptr) return {};
    const auto entry = open_.find(seat->key);
    const bool is_alone = seat.use_count() == 2;
    if (entry != open_.end() && entry->second == seat && (seat->holds_all || is_alone)) open_.erase(entry);
    return seat->last;
  }

 private:
  std::map<Key, Seat> open_;
};

}  // namespace extrae::report::critical
