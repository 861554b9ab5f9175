// The archive's communicators, which turn ranks into threads. Those of processes become the model's too.
#pragma once

#include "offline/model/trace.h"
#include "offline/read/otf2/definitions.h"

namespace extrae::readers::otf2 {

struct Group {
  std::vector<uint32_t> threads;               // by rank
  std::map<uint32_t, uint32_t> ranks;          // by task
  const std::vector<uint32_t>* all = nullptr;  // if events give indexes into this in place of ranks
  std::optional<uint32_t> index;               // among the model's
  int64_t id = 0;                              // in the topology

  // Otherwise any thread of a process may act for its rank.
  bool has_rank_for_each_thread() const { return ranks.size() < threads.size(); }
};

struct Communicator {
  uint32_t id = 0;  // the archive's
  const Group* group = nullptr;
  const Group* other_group = nullptr;
  bool has_flows = false;
  uint32_t index = model::kNoCommunicator;  // among the model's
  int64_t listed_id = 0;                    // in the topology

  // The thread that a member in `task` means by that rank.
  std::optional<uint32_t> thread_of(uint32_t rank, uint32_t task) const;
};

class Communicators {
 public:
  // The header has its threads, and gets the communicators.
  Communicators(const Definitions& definitions, const std::map<uint64_t, uint32_t>& threads,
                model::Header& header);

  // Null if it is not defined. Each task has its own MPI_COMM_SELF.
  const Communicator* find(uint32_t id, uint32_t task);

 private:
  const Group* group_of(uint32_t id);
  void add(Group& group, bool is_of_processes);
  void add(Communicator& communicator, bool is_world);
  void list(int64_t id, const std::vector<uint32_t>& threads);
  void add_grid(const Definitions::Grid& grid);

  const Definitions& definitions_;
  model::Header& header_;
  std::vector<uint32_t> first_threads_;
  std::map<uint32_t, uint32_t> first_tasks_;  // by application
  std::map<OTF2_Paradigm, std::vector<uint32_t>> located_;
  std::map<uint32_t, Group> groups_;
  std::map<uint32_t, Group> selves_;                                     // by task
  std::map<std::pair<uint32_t, uint32_t>, Communicator> communicators_;  // by id, and task or kNoTask
  int64_t last_id_ = 0;
};

}  // namespace extrae::readers::otf2
