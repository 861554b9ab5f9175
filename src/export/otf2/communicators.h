// OTF2 names the other end of a message by its rank in a communicator. A rank of an application's world is
// the first thread of a task, so other messages go through a communicator in which every thread is a rank.
#pragma once

#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "model/trace.h"

namespace extrae::exporters::otf2 {

struct Route {
  uint32_t communicator;
  uint32_t sender_rank;
  uint32_t receiver_rank;
};

// They are numbered in this order: the worlds, those of the topology, then the extra ones.
class Communicators {
 public:
  static constexpr uint32_t kAllThreads = UINT32_MAX;
  static constexpr uint32_t kFlows = UINT32_MAX - 1;  // of all threads too
  struct Extra {
    uint32_t application;  // or one of those two
    uint32_t lane;
  };

  explicit Communicators(const model::Topology& topology);

  // Each lane is a communicator of its own, with the same members.
  Route route(uint32_t sender, uint32_t receiver, uint32_t lane);
  Route route_flow(uint32_t sender, uint32_t receiver, uint32_t lane) {
    return {extra(kFlows, lane), sender, receiver};
  }

  uint32_t application_count() const { return static_cast<uint32_t>(first_tasks_.size() - 1); }
  // Also takes application_count().
  uint32_t first_task(uint32_t application) const { return first_tasks_[application]; }
  const std::vector<uint64_t>& first_threads() const { return first_threads_; }
  const std::vector<Extra>& extras() const { return extras_; }

 private:
  uint32_t extra(uint32_t application, uint32_t lane);

  const model::Topology& topology_;
  std::vector<uint32_t> first_tasks_;
  std::vector<uint64_t> first_threads_;
  std::vector<Extra> extras_;
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> extra_numbers_;
};

}  // namespace extrae::exporters::otf2
