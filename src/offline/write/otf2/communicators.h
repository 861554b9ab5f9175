// OTF2 names the other end of a message by its rank in a communicator. A rank of an application's world is
// the first thread of a task, so other messages go through a communicator in which every thread is a rank.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "offline/io/team.h"
#include "offline/model/trace.h"

namespace extrae::writers::otf2 {

struct Route {
  uint32_t communicator;
  uint32_t sender_rank;
  uint32_t receiver_rank;
};

// Of one-sided calls.
struct Window {
  uint32_t communicator;  // MPI's is the archive's; another paradigm's is the model's, and gets a copy
  uint32_t number;        // among the windows of that
  uint32_t paradigm;      // a whole word, so that the team exchanges no padding
  auto operator<=>(const Window&) const = default;
};
using Windows = std::map<Window, uint32_t>;

// They are numbered in this order: the worlds, MPI's others or else those of the topology, then the extra
// ones.
class Communicators {
 public:
  static constexpr uint32_t kAllThreads = UINT32_MAX;
  static constexpr uint32_t kFlows = UINT32_MAX - 1;  // of all threads too
  struct Extra {
    uint32_t application;  // or one of those two
    uint32_t copy;
    uint32_t original = model::kNoCommunicator;  // among MPI's, if it is a copy of that
    auto operator<=>(const Extra&) const = default;
  };

  explicit Communicators(const model::Header& header);

  // The one among MPI's that can carry this message, or model::kNoCommunicator.
  uint32_t mpi_communicator_of(const model::Arrow& message);
  // Each copy is a communicator of its own, with the same members. The original is copy 0.
  Route route(uint32_t sender, uint32_t receiver, uint32_t communicator, uint32_t copy);
  Route route_flow(uint32_t sender, uint32_t receiver, uint32_t copy) {
    return {extra({kFlows, copy}), sender, receiver};
  }

  // These take one of MPI's communicators.
  uint32_t number_of(uint32_t communicator) const { return numbers_[communicator]; }
  // Empty if the task is not a member. The two sides of an intercommunicator count as one list, since the
  // Python reader of OTF2 3.0 cannot load an InterComm.
  std::optional<uint32_t> rank_of(uint32_t communicator, uint32_t task);

  // Call once, when all are in windows(). It numbers them alike in the whole team.
  void number_windows(io::Team& team);
  Windows& windows() { return windows_; }
  const Windows& windows() const { return windows_; }
  const model::Header& header() const { return header_; }
  uint32_t application_count() const { return static_cast<uint32_t>(first_tasks_.size() - 1); }
  // Also takes application_count().
  uint32_t first_task(uint32_t application) const { return first_tasks_[application]; }
  const std::vector<uint64_t>& first_threads() const { return first_threads_; }
  const std::vector<Extra>& extras() const { return extras_; }

 private:
  uint32_t extra(const Extra& wanted);
  std::optional<uint32_t> rank_in_group(uint32_t group, uint32_t task);

  const model::Header& header_;
  const model::Topology& topology_;
  std::vector<uint32_t> first_tasks_;
  std::vector<uint64_t> first_threads_;
  std::vector<Extra> extras_;
  std::map<Extra, uint32_t> extra_numbers_;
  uint32_t first_extra_ = 0;
  Windows windows_;
  std::vector<uint32_t> numbers_;
  std::vector<std::vector<std::pair<uint32_t, uint32_t>>>
      ranks_;  // for each group, by task; made when needed
};

}  // namespace extrae::writers::otf2
