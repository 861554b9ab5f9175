// Joins the members' calls into collectives: the n-th of one kind on one group, in each task, is the same
// one. It takes as long as its longest call.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <map>
#include <tuple>
#include <unordered_map>

#include "offline/analyse/totals/collect.h"
#include "offline/analyse/totals/groups.h"

namespace extrae::report {

class CollectiveMatcher {
 public:
  struct Part {
    uint32_t task;
    uint64_t duration;
    uint64_t sent;
    uint64_t received;
    bool is_measured;
    bool is_inside;  // at least in part, of the window that counts
  };

  // In a stretch of a run, a member that lacks its call makes it later.
  CollectiveMatcher(Totals& totals, bool is_stretch) : totals_(totals), is_stretch_(is_stretch) {}

  void add(model::Region call, const Group& group, const Part& part) {
    Series& series = series_[{&group, call.category->id, call.id}];
    series.call = call;
    series.group = &group;
    const uint64_t number = series.calls[part.task]++;
    if (number < series.counted) return;
    if (number - series.counted == series.waiting.size()) {
      series.waiting.emplace_back();
      ++waiting_;
    }
    Collective& collective = series.waiting[number - series.counted];
    ++collective.members;
    collective.is_measured = collective.is_measured && part.is_measured;
    collective.is_inside = collective.is_inside || part.is_inside;
    collective.duration = std::max(collective.duration, part.duration);
    add_to(collective.sent, part.sent);
    add_to(collective.received, part.received);
    collective.largest = std::max({collective.largest, part.sent, part.received});
    if (series.waiting.front().members >= group.tasks.size() || waiting_ > kMostWaiting) count_oldest(series);
  }

  void finish() {
    for (auto& [key, series] : series_) {
      while (!series.waiting.empty()) count_oldest(series);
    }
  }

 private:
  // Beyond it, as when a member was not traced, the oldest go without the calls that they lack.
  static constexpr size_t kMostWaiting = 250'000;

  struct Collective {
    uint64_t members = 0;
    uint64_t duration = 0;
    uint64_t sent = 0;
    uint64_t received = 0;
    uint64_t largest = 0;
    bool is_measured = true;
    bool is_inside = false;
  };
  struct Series {
    model::Region call;
    const Group* group = nullptr;
    std::deque<Collective> waiting;
    uint64_t counted = 0;                          // those before `waiting`
    std::unordered_map<uint32_t, uint64_t> calls;  // by task
  };

  // What one member gives to or gets from one other; a mean where the blocks differ.
  static uint64_t block_size(const Series& series, const Collective& collective) {
    switch (series.call.role().pattern) {
      case Pattern::kGather:
      case Pattern::kConcatenate:
      case Pattern::kNeighbours: return collective.sent / collective.members;
      case Pattern::kScatter:
      case Pattern::kReduceScatter: return collective.received / collective.members;
      case Pattern::kAllGather:
      case Pattern::kAllToAll: return collective.received / collective.members / series.group->size;
      default: return collective.largest;
    }
  }

  void count_oldest(Series& series) {
    const Collective& collective = series.waiting.front();
    const bool is_cut = is_stretch_ && collective.members < series.group->tasks.size();
    if (collective.is_measured && !is_cut) {
      totals_.operations.of({series.call, series.group->size, block_size(series, collective)})
          .add(collective.duration);
    } else if (collective.is_inside) {
      ++totals_.caveats.unmeasured_operations;
    }
    if (collective.is_inside && !is_cut && collective.members < series.group->size)
      ++totals_.caveats.partial_collectives;
    series.waiting.pop_front();
    ++series.counted;
    --waiting_;
  }

  Totals& totals_;
  bool is_stretch_;
  std::map<std::tuple<const Group*, uint32_t, int64_t>, Series> series_;
  size_t waiting_ = 0;
};

}  // namespace extrae::report
