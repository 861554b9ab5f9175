#include "offline/read/otf2/communicators.h"

namespace extrae::readers::otf2 {

std::optional<uint32_t> Communicator::thread_of(uint32_t rank, uint32_t task) const {
  const Group& side = other_group != nullptr && group->ranks.contains(task) ? *other_group : *group;
  const std::vector<uint32_t>& threads = side.all != nullptr ? *side.all : side.threads;
  return rank < threads.size() ? std::optional(threads[rank]) : std::nullopt;
}

Communicators::Communicators(const Definitions& definitions, const std::map<uint64_t, uint32_t>& threads,
                             model::Header& header)
    : definitions_(definitions), header_(header), first_threads_(first_threads(header.topology)) {
  for (uint32_t task = 0; task < header.topology.tasks.size(); ++task)
    first_tasks_.try_emplace(header.topology.tasks[task].application, task);
  // None if one is unknown.
  const auto threads_of = [&](const std::vector<uint64_t>& locations) {
    std::vector<uint32_t> members;
    for (const uint64_t location : locations) {
      if (!threads.contains(location)) return std::vector<uint32_t>();
      members.push_back(threads.at(location));
    }
    return members;
  };
  for (const auto& [paradigm, locations] : definitions.ranked_locations)
    located_[paradigm] = threads_of(locations);
  // TAU's list may name the wrong locations, but its processes are in order of rank.
  if (definitions.creator == Creator::kTau)
    located_[OTF2_PARADIGM_MPI].assign(first_threads_.begin(), first_threads_.end() - 1);
  // The attributes of our calls refer to these.
  for (const auto& [id, group] : definitions.groups) {
    constexpr std::string_view kOwnName = "Communicator ";
    const std::string& name = definitions.text(group.name);
    if (!definitions.is_ours() || !name.starts_with(kOwnName)) continue;
    if (const std::vector<uint32_t> members = threads_of(group.members); !members.empty())
      list(std::strtoll(name.c_str() + kOwnName.size(), nullptr, 10), members);
  }
  for (const auto& [id, known] : definitions.communicators) {
    const std::string& name = definitions.text(known.name);
    Communicator communicator{id, group_of(known.group),
                              known.other_group ? group_of(*known.other_group) : nullptr,
                              definitions.is_ours() && name.starts_with("Flows")};
    if (communicator.group == nullptr || (known.other_group && communicator.other_group == nullptr)) continue;
    add(communicator, name.starts_with("MPI_COMM_WORLD") && name.find(", copy") == std::string::npos);
    communicators_[{id, model::kNoTask}] = communicator;
  }
  for (const auto& [id, grid] : definitions.grids) add_grid(grid);
}

const Group* Communicators::group_of(uint32_t id) {
  if (const Group* group = entry_of(groups_, id)) return group;
  const Definitions::Group* known = entry_of(definitions_.groups, id);
  const std::vector<uint32_t>* all = known != nullptr ? entry_of(located_, known->paradigm) : nullptr;
  if (all == nullptr) return nullptr;
  Group group;
  if (known->type == OTF2_GROUP_TYPE_COMM_LOCATIONS) group.threads = *all;
  if (known->type == OTF2_GROUP_TYPE_COMM_GROUP) {
    for (const uint64_t member : known->members) {
      if (member >= all->size()) return nullptr;
      group.threads.push_back((*all)[member]);
    }
  }
  if (group.threads.empty()) return nullptr;
  if ((known->flags & OTF2_GROUP_FLAG_GLOBAL_MEMBERS) != 0) group.all = all;
  add(group, known->paradigm == OTF2_PARADIGM_MPI || known->paradigm == OTF2_PARADIGM_SHMEM ||
                 known->paradigm == OTF2_PARADIGM_UPC);
  return &(groups_[id] = std::move(group));
}

void Communicators::add(Group& group, bool is_of_processes) {
  std::vector<uint32_t> tasks;
  for (const uint32_t thread : group.threads) {
    group.ranks.try_emplace(header_.topology.threads[thread].task, tasks.size());
    tasks.push_back(header_.topology.threads[thread].task);
  }
  if (!is_of_processes || group.has_rank_for_each_thread()) return;
  group.index = header_.mpi.groups.size();
  header_.mpi.groups.push_back(std::move(tasks));
  if (!definitions_.is_ours()) list(group.id = ++last_id_, group.threads);
}

void Communicators::list(int64_t id, const std::vector<uint32_t>& threads) {
  model::Topology& topology = header_.topology;
  const uint32_t application = topology.tasks[topology.threads[threads.front()].task].application;
  model::Communicator listed{application, static_cast<uint64_t>(id), {}};
  for (const uint32_t thread : threads) {
    const uint32_t task = topology.threads[thread].task;
    if (topology.tasks[task].application == application)
      listed.tasks.push_back(task - first_tasks_[application]);
  }
  topology.communicators.push_back(std::move(listed));
}

void Communicators::add(Communicator& communicator, bool is_world) {
  const Group& group = *communicator.group;
  const Group* other = communicator.other_group;
  if (!group.index || (other != nullptr && !other->index)) return;
  const uint32_t leader = header_.mpi.groups[*group.index].front();
  communicator.index = static_cast<uint32_t>(header_.mpi.communicators.size());
  communicator.listed_id = other != nullptr ? ++last_id_ : group.id;
  header_.mpi.communicators.push_back({header_.topology.tasks[leader].application, *group.index,
                                       other != nullptr ? other->index : std::nullopt, is_world});
  if (other == nullptr) return;
  const uint32_t other_leader = header_.topology.threads[other->threads.front()].task;
  header_.topology.intercommunicators.push_back(
      {0, static_cast<uint64_t>(last_id_), {group.id, other->id}, {leader + 1, other_leader + 1}});
}

void Communicators::add_grid(const Definitions::Grid& grid) {
  const Communicator* owner = entry_of(communicators_, {grid.communicator, model::kNoTask});
  if (owner == nullptr || owner->index == model::kNoCommunicator) return;
  model::Grid made;
  for (const uint32_t id : grid.dimensions) {
    const Definitions::Pair* dimension = entry_of(definitions_.dimensions, id);
    if (dimension == nullptr) return;
    made.sizes.push_back(dimension->first);
    made.periods.push_back(dimension->second);
  }
  const std::vector<uint32_t>& threads = owner->group->threads;
  for (const auto& [rank, place] : grid.coordinates) {
    if (rank < threads.size() && place.size() == made.sizes.size())
      made.coordinates[header_.topology.threads[threads[rank]].task] = place;
  }
  header_.mpi.communicators[owner->index].grid = std::move(made);
}

const Communicator* Communicators::find(uint32_t id, uint32_t task) {
  for (const uint32_t owner : {model::kNoTask, task}) {
    if (const Communicator* communicator = entry_of(communicators_, {id, owner})) return communicator;
  }
  const Definitions::Communicator* known = entry_of(definitions_.communicators, id);
  const Definitions::Group* group = known != nullptr ? entry_of(definitions_.groups, known->group) : nullptr;
  if (group == nullptr || group->type != OTF2_GROUP_TYPE_COMM_SELF) return nullptr;
  Group& self = selves_[task];
  if (self.threads.empty()) {
    self.threads = {first_threads_[task]};
    add(self, true);
  }
  Communicator& communicator = communicators_[{id, task}] = {id, &self};
  add(communicator, false);
  return &communicator;
}

}  // namespace extrae::readers::otf2
