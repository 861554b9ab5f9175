// MPI's communicators, from what each member says of them. A list of members is kept once, however many
// processes and communicators have it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/rows/tasks.h"
#include "shared/format/catalogue.h"

namespace extrae::raw {

class Communicators {
 public:
  // A communicator as one task sees it.
  struct Membership {
    uint32_t number;        // the task's own
    uint32_t communicator;  // in the whole trace
    uint32_t partners;      // the group that its ranks refer to
  };

  // A `communicator` record. The parts of one definition follow each other.
  void define(const Source& source, const Record& record);
  // The value of the property "cartesian".
  void define_grid(const Source& source, std::string_view text);
  // Call once, after the last definition and before the rest.
  model::Mpi finish(const std::vector<TaskPlan>& tasks, io::Findings& findings);

  // Null if the definition was lost.
  const Membership* find(uint32_t task, uint32_t number) const;
  // The id by which messages name the task that has this rank, if there is such a rank.
  std::optional<uint32_t> address_of(const Membership& membership, uint32_t rank) const;
  // The same as an index into the trace's tasks, or model::kNoTask.
  uint32_t task_of(const Membership& membership, uint32_t rank) const;

  // In Paraver, those with the same members in the same order have one id. An unknown number is kept.
  int64_t paraver_id(uint32_t task, int64_t number) const;
  static bool holds_numbers(uint32_t type) { return type == format::kCommunicatorType; }
  void list_for_paraver(model::Topology& topology) const;

 private:
  using Addresses = std::vector<uint32_t>;
  using Sides = std::array<uint32_t, 2>;  // the local and the remote group, or one group twice

  struct Unfinished {
    uint32_t application;
    uint32_t task;
    uint32_t number;
    uint32_t local_size;
    uint64_t global_id;
    std::vector<uint32_t> words;
  };

  void end_definition();
  std::optional<Sides> sides_of(const Unfinished& definition);
  uint32_t group_of(uint32_t application, std::span<const uint32_t> addresses);
  uint32_t task_at(uint32_t application, uint32_t address) const;
  void number_for_paraver(const std::vector<TaskPlan>& tasks, const model::Mpi& mpi);

  std::optional<Unfinished> unfinished_;
  // By application, local size and list as written, so that each member's copy costs only a look-up.
  std::map<std::tuple<uint32_t, uint32_t, std::vector<uint32_t>>, std::optional<Sides>> known_lists_;
  std::map<std::pair<uint32_t, Addresses>, uint32_t> group_numbers_;  // by application and members
  std::vector<const std::pair<uint32_t, Addresses>*> groups_;
  std::map<std::pair<uint64_t, Sides>, uint32_t> communicator_numbers_;
  std::vector<model::MpiCommunicator> communicators_;
  std::vector<std::vector<Membership>> memberships_;  // by task, in order of number
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> tasks_by_address_;
  uint64_t members_ = 0;
  uint64_t malformed_ = 0;
  uint64_t too_large_ = 0;

  std::vector<int64_t> paraver_ids_;  // by communicator
  std::vector<model::Communicator> paraver_groups_;
  std::vector<model::Intercommunicator> paraver_links_;
};

}  // namespace extrae::raw
