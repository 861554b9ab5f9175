// Joins the members' calls into collectives: the n-th of one kind on one group, in each task, is the same
// one. It takes as long as its longest call.
#pragma once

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
  };

  explicit CollectiveMatcher(Totals& totals) : totals_(totals) {}

  void add(model::Region call, const Group& group, const Part& part);
  void finish();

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
  };
  struct Series {
    model::Region call;
    const Group* group = nullptr;
    std::deque<Collective> waiting;
    uint64_t counted = 0;                          // those before `waiting`
    std::unordered_map<uint32_t, uint64_t> calls;  // by task
  };

  static uint64_t block_size(const Series& series, const Collective& collective);
  void count_oldest(Series& series);

  Totals& totals_;
  std::map<std::tuple<const Group*, uint32_t, int64_t>, Series> series_;
  size_t waiting_ = 0;
};

}  // namespace extrae::report
