#include "offline/read/raw/definitions/communicators.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <numeric>
#include <utility>

#include "shared/format/payloads.h"

namespace extrae::raw {
namespace {

// In all different lists together, since four words of a damaged file can ask for billions.
constexpr uint64_t kMostMembers = uint64_t{1} << 24;
constexpr uint64_t kMostMembersOfOne = uint64_t{1} << 21;

// Calls add(first, count, stride) for each part of a list. False if it is cut short.
template <typename Add>
bool for_each_run(std::span<const uint32_t> words, Add add) {
  while (!words.empty()) {
    const size_t length = words[0] == format::kTaskRun ? 4 : 1;
    if (words.size() < length) return false;
    if (length == 1) {
      add(words[0], 1U, 0U);
    } else {
      add(words[1], words[2], words[3]);
    }
    words = words.subspan(length);
  }
  return true;
}

// Lists of numbers, with commas within them and semicolons between. Empty if it is anything else.
std::vector<std::vector<uint32_t>> parse_lists(std::string_view text) {
  std::vector<std::vector<uint32_t>> lists(1);
  while (!text.empty()) {
    if (text.front() == ';') lists.emplace_back();
    if (text.front() == ';' || text.front() == ',') {
      text.remove_prefix(1);
      continue;
    }
    const auto [end, error] =
        std::from_chars(text.data(), text.data() + text.size(), lists.back().emplace_back());
    if (error != std::errc()) return {};
    text.remove_prefix(end - text.data());
  }
  return lists;
}

// Extrae's numbering of one application: the world, each task alone from the last, then the others.
class ParaverNumbers {
 public:
  ParaverNumbers(uint32_t application, uint32_t first_task, uint32_t task_count,
                 std::vector<model::Communicator>& groups, std::vector<model::Intercommunicator>& links)
      : application_(application), first_task_(first_task), groups_(groups), links_(links) {
    std::vector<uint32_t> everyone(task_count);
    std::iota(everyone.begin(), everyone.end(), first_task);
    of_group(everyone);
    for (uint32_t task = task_count; task-- > 0;) of_group({first_task + task});
  }

  // Extrae ignores the order, but then a one-sided call's target rank would name the wrong task.
  int64_t of_group(const std::vector<uint32_t>& tasks) {
    const auto [entry, is_new] = group_ids_.try_emplace(tasks, last_id_ + 1);
    if (is_new) {
      groups_.push_back({application_, static_cast<uint64_t>(++last_id_), tasks});
      for (uint32_t& task : groups_.back().tasks) task -= first_task_;
    }
    return entry->second;
  }

  // The leaders that made it are not recorded, so rank 0 of each side stands for them.
  int64_t of_link(const std::vector<uint32_t>& one, const std::vector<uint32_t>& other) {
    const std::array sides{of_group(one), of_group(other)};
    const auto [entry, is_new] = link_ids_.try_emplace(std::minmax(sides[0], sides[1]), last_id_ + 1);
    if (is_new)
      links_.push_back(
          {application_, static_cast<uint64_t>(++last_id_), sides, {leader(one), leader(other)}});
    return entry->second;
  }

 private:
  int64_t leader(const std::vector<uint32_t>& tasks) const {
    return tasks.empty() ? 0 : tasks.front() - first_task_ + 1;
  }

  uint32_t application_;
  uint32_t first_task_;
  std::vector<model::Communicator>& groups_;
  std::vector<model::Intercommunicator>& links_;
  std::map<std::vector<uint32_t>, int64_t> group_ids_;
  std::map<std::pair<int64_t, int64_t>, int64_t> link_ids_;
  int64_t last_id_ = 0;
};

}  // namespace

void Communicators::define(const Source& source, const Record& record) {
  if (record.rest.size() < sizeof(format::Communicator)) {
    ++malformed_;
    return;
  }
  const auto fields = fields_of<format::Communicator>(record);
  const bool continues = unfinished_ && unfinished_->task == source.task &&
                         unfinished_->number == fields.communicator && fields.local_size == 0;
  if (!continues) {
    end_definition();
    unfinished_ = {source.application, source.task,      fields.communicator,
                   fields.local_size,  fields.global_id, {}};
  }
  const auto list = record.rest.subspan(sizeof fields);
  for (size_t offset = 0; offset + sizeof(uint32_t) <= list.size(); offset += sizeof(uint32_t))
    std::memcpy(&unfinished_->words.emplace_back(), list.data() + offset, sizeof(uint32_t));
}

void Communicators::end_definition() {
  const std::optional<Unfinished> definition = std::exchange(unfinished_, std::nullopt);
  if (!definition || find(definition->task, definition->number) != nullptr) return;
  const auto [list, is_new_list] =
      known_lists_.try_emplace({definition->application, definition->local_size, definition->words});
  if (is_new_list) list->second = sides_of(*definition);
  if (!list->second) return;
  const auto [local, remote] = *list->second;
  const Sides sides{std::min(local, remote), std::max(local, remote)};
  const auto [entry, is_new] = communicator_numbers_.try_emplace(
      {definition->global_id, sides}, static_cast<uint32_t>(communicators_.size()));
  if (is_new) {
    communicators_.push_back({.application = definition->application,
                              .group = sides[0],
                              .other_group = local != remote ? std::optional(sides[1]) : std::nullopt,
                              .is_world = definition->global_id == format::kWorldId && local == remote});
  }
  if (memberships_.size() <= definition->task) memberships_.resize(definition->task + 1);
  std::vector<Membership>& known = memberships_[definition->task];
  known.insert(std::ranges::lower_bound(known, definition->number, {}, &Membership::number),
               {definition->number, entry->second, remote});
}

std::optional<Communicators::Sides> Communicators::sides_of(const Unfinished& definition) {
  uint64_t size = 0;
  const bool is_whole =
      for_each_run(definition.words, [&](uint32_t, uint32_t count, uint32_t) { size += count; });
  if (is_whole && size > std::min(kMostMembersOfOne, kMostMembers - members_)) {
    ++too_large_;
    return std::nullopt;
  }
  Addresses addresses;
  if (is_whole) {
    members_ += size;
    for_each_run(definition.words, [&](uint32_t first, uint32_t count, uint32_t stride) {
      for (uint32_t step = 0; step < count; ++step) addresses.push_back(first + step * stride);
    });
  }
  const size_t local_size = definition.local_size;
  // Members from another world, as after MPI_Comm_spawn, have no task id.
  Addresses ours = addresses;
  std::erase(ours, format::kForeignTask);
  std::ranges::sort(ours);
  const bool has_repeats = std::ranges::adjacent_find(ours) != ours.end();
  if (local_size == 0 || local_size > addresses.size() || has_repeats) {
    ++malformed_;
    return std::nullopt;
  }
  const uint32_t local = group_of(definition.application, std::span(addresses).first(local_size));
  if (local_size == size) return Sides{local, local};
  return Sides{local, group_of(definition.application, std::span(addresses).subspan(local_size))};
}

uint32_t Communicators::group_of(uint32_t application, std::span<const uint32_t> addresses) {
  const auto [entry, is_new] = group_numbers_.try_emplace(
      {application, Addresses(addresses.begin(), addresses.end())}, static_cast<uint32_t>(groups_.size()));
  if (is_new) groups_.push_back(&entry->first);
  return entry->second;
}

void Communicators::define_grid(const Source& source, std::string_view text) {
  constexpr size_t kMostDimensions = 255;  // OTF2's limit
  end_definition();
  const std::vector<std::vector<uint32_t>> lists = parse_lists(text);
  const Membership* membership =
      lists.size() == 4 && lists[0].size() == 1 ? find(source.task, lists[0][0]) : nullptr;
  if (membership == nullptr || lists[1].size() > kMostDimensions || lists[2].size() != lists[1].size() ||
      !std::ranges::equal(lists[3], lists[1], std::less())) {
    ++malformed_;
    return;
  }
  std::optional<model::Grid>& grid = communicators_[membership->communicator].grid;
  if (!grid) grid = {lists[1], lists[2], {}};
  if (grid->sizes == lists[1]) {
    grid->coordinates[source.task] = lists[3];
  } else {
    ++malformed_;
  }
}

model::Mpi Communicators::finish(const std::vector<TaskPlan>& tasks, io::Findings& findings) {
  end_definition();
  known_lists_.clear();
  communicator_numbers_.clear();
  findings.warn_of("left out ", malformed_, "malformed definition", " of MPI communicators");
  findings.warn_of("left out ", too_large_, "definition",
                   fmt::format(" of MPI communicators, past the limit of {} members in one or {} in all",
                               kMostMembersOfOne, kMostMembers));
  model::Mpi mpi{.groups = {}, .communicators = std::move(communicators_)};
  if (mpi.communicators.empty()) return mpi;
  for (uint32_t task = 0; task < tasks.size(); ++task) {
    const auto entry =
        tasks_by_address_.try_emplace({tasks[task].application, tasks[task].address}, task).first;
    if (!tasks[task].is_renumbered) entry->second = task;
  }
  for (const auto* group : groups_) {
    std::vector<uint32_t>& members = mpi.groups.emplace_back();
    for (const uint32_t address : group->second) members.push_back(task_at(group->first, address));
    std::erase(members, model::kNoTask);
  }
  number_for_paraver(tasks, mpi);
  return mpi;
}

// Sources are in order of application, and so are the communicators.
void Communicators::number_for_paraver(const std::vector<TaskPlan>& tasks, const model::Mpi& mpi) {
  std::optional<ParaverNumbers> numbers;
  std::map<Sides, int64_t> known;  // so that a duplicate costs no comparison of lists
  uint32_t application = 0;
  for (const model::MpiCommunicator& each : mpi.communicators) {
    if (!numbers || each.application != application) {
      application = each.application;
      const auto own = std::ranges::equal_range(tasks, application, {}, &TaskPlan::application);
      numbers.emplace(application, own.begin() - tasks.begin(), own.size(), paraver_groups_, paraver_links_);
    }
    const auto [entry, is_new] = known.try_emplace({each.group, each.other_group.value_or(each.group)});
    if (is_new) {
      entry->second = each.other_group
                          ? numbers->of_link(mpi.groups[each.group], mpi.groups[*each.other_group])
                          : numbers->of_group(mpi.groups[each.group]);
    }
    paraver_ids_.push_back(entry->second);
  }
}

const Communicators::Membership* Communicators::find(uint32_t task, uint32_t number) const {
  if (task >= memberships_.size()) return nullptr;
  const auto found = std::ranges::lower_bound(memberships_[task], number, {}, &Membership::number);
  return found != memberships_[task].end() && found->number == number ? &*found : nullptr;
}

std::optional<uint32_t> Communicators::address_of(const Membership& membership, uint32_t rank) const {
  const Addresses& addresses = groups_[membership.partners]->second;
  return rank < addresses.size() ? std::optional(addresses[rank]) : std::nullopt;
}

uint32_t Communicators::task_of(const Membership& membership, uint32_t rank) const {
  const std::optional<uint32_t> address = address_of(membership, rank);
  return address ? task_at(groups_[membership.partners]->first, *address) : model::kNoTask;
}

uint32_t Communicators::task_at(uint32_t application, uint32_t address) const {
  const auto found = tasks_by_address_.find({application, address});
  return found != tasks_by_address_.end() ? found->second : model::kNoTask;
}

int64_t Communicators::paraver_id(uint32_t task, int64_t number) const {
  const Membership* membership =
      std::in_range<uint32_t>(number) ? find(task, static_cast<uint32_t>(number)) : nullptr;
  return membership != nullptr ? paraver_ids_[membership->communicator] : number;
}

void Communicators::list_for_paraver(model::Topology& topology) const {
  topology.communicators = paraver_groups_;
  topology.intercommunicators = paraver_links_;
}

}  // namespace extrae::raw
