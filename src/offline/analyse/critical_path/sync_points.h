// Collectives and barriers that are under way. Whoever leaves one has waited for the last to arrive.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <tuple>

#include "offline/analyse/critical_path/waits.h"

namespace extrae::report::critical {

class SyncPoints {
 public:
  // Who takes part, and in what.
  using Key = std::tuple<uint32_t, int64_t, uint32_t, int64_t>;

  struct SyncPoint {
    Key key;
    bool holds_all;
    Cause last{};
  };
  using Handle = std::shared_ptr<SyncPoint>;

  // If nobody can leave before all have come, the first to leave ends it, and the key serves for the next.
  // That needs no counting, so it holds in a trace that begins in the middle of a run.
  Handle arrive(const Key& key, bool holds_all, uint32_t thread, uint64_t time) {
    Handle& point = open_[key];
    if (point == nullptr) point = std::make_shared<SyncPoint>(SyncPoint{key, holds_all});
    point->last = inferred({time, Reason::kLastArrival, thread}, !holds_all);
    return point;
  }

  Cause leave(Handle& own) {
    const Handle point = std::move(own);
    if (point == nullptr) return {};
    const auto entry = open_.find(point->key);
    const bool is_alone = point.use_count() == 2;
    if (entry != open_.end() && entry->second == point && (point->holds_all || is_alone)) open_.erase(entry);
    return point->last;
  }

 private:
  std::map<Key, Handle> open_;
};

}  // namespace extrae::report::critical
