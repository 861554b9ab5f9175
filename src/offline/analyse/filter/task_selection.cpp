#include "offline/analyse/filter/task_selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "offline/io/findings.h"

namespace extrae::filter {
namespace {

std::vector<uint32_t> unchanged(size_t count) {
  std::vector<uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return numbers;
}

// Gives the entries that are not kDropped the numbers from 0.
void count_up(std::vector<uint32_t>& numbers) {
  uint32_t next = 0;
  for (uint32_t& number : numbers) number = number != kDropped ? next++ : kDropped;
}

template <typename Item>
void drop_items(std::vector<Item>& items, const std::vector<uint32_t>& numbers) {
  std::vector<Item> kept;
  for (size_t index = 0; index < std::min(items.size(), numbers.size()); ++index) {
    if (numbers[index] != kDropped) kept.push_back(std::move(items[index]));
  }
  items = std::move(kept);
}

class Selector {
 public:
  Selector(std::span<const Range> chosen, model::Header& header)
      : topology_(header.topology), mpi_(header.mpi) {
    const size_t count = topology_.tasks.size();
    numbers_.tasks.assign(count, kDropped);
    for (const Range& range : chosen) {
      if (range.first == 0 || range.last > count) {
        throw Refusal(fmt::format("there is no task {}: the trace has {}, counted from 1",
                                  range.first == 0 ? 0 : range.last, io::counted(count, "task")));
      }
      std::ranges::fill(std::span(numbers_.tasks).subspan(range.first - 1, range.last - range.first + 1), 0);
    }
    count_up(numbers_.tasks);
  }

  Renumbering apply() && {
    find_applications();
    narrow_threads();
    narrow_communicators();
    narrow_mpi();
    for (auto& [level, names] : topology_.other_row_names) {
      if (level == "TASK") drop_items(names, numbers_.tasks);
      if (level == "APPL") drop_items(names, applications_);
    }
    drop_items(topology_.tasks, numbers_.tasks);
    for (model::Task& task : topology_.tasks) task.application = applications_[task.application];
    return std::move(numbers_);
  }

 private:
  void find_applications() {
    applications_.assign(topology_.tasks.back().application + 1, kDropped);
    for (uint32_t task = 0; task < topology_.tasks.size(); ++task) {
      const uint32_t application = topology_.tasks[task].application;
      first_tasks_.resize(application + 1, task);
      applications_[application] = std::min(applications_[application], numbers_.tasks[task]);
    }
    new_first_tasks_ = applications_;
    count_up(applications_);
  }

  // A row that has no name gets its old number, which is all that tells where it came from.
  void narrow_threads() {
    const std::vector<std::string> old_numbers = thread_numbers(topology_);
    for (model::Thread& thread : topology_.threads) {
      if (thread.name.empty()) thread.name = "THREAD " + old_numbers[numbers_.threads.size()];
      thread.task = numbers_.tasks[thread.task];
      numbers_.threads.push_back(thread.task);
    }
    count_up(numbers_.threads);
    drop_items(topology_.threads, numbers_.threads);
  }

  // Both are counted within the application.
  uint32_t renumbered(uint32_t application, uint64_t task) const {
    const size_t old = first_tasks_[application] + task;
    const bool is_kept = task < numbers_.tasks.size() && old < numbers_.tasks.size() &&
                         topology_.tasks[old].application == application && numbers_.tasks[old] != kDropped;
    return is_kept ? numbers_.tasks[old] - new_first_tasks_[application] : kDropped;
  }

  // They keep their ids, which events refer to.
  void narrow_communicators() {
    std::map<std::pair<uint32_t, uint64_t>, uint32_t> first_members;
    for (const model::Communicator& old : std::exchange(topology_.communicators, {})) {
      model::Communicator group{applications_[old.application], old.id, {}};
      for (const uint32_t task : old.tasks) group.tasks.push_back(renumbered(old.application, task));
      std::erase(group.tasks, kDropped);
      if (group.tasks.empty()) continue;
      first_members[{old.application, old.id}] = group.tasks.front();
      topology_.communicators.push_back(std::move(group));
    }
    for (model::Intercommunicator link : std::exchange(topology_.intercommunicators, {})) {
      size_t sides = 0;
      for (; sides < link.leaders.size(); ++sides) {
        const auto first = first_members.find({link.application, link.communicators.at(sides)});
        if (first == first_members.end()) break;
        int64_t& leader = link.leaders.at(sides);
        const uint32_t same = renumbered(link.application, static_cast<uint64_t>(leader) - 1);
        leader = (same != kDropped ? same : first->second) + 1;
      }
      link.application = applications_[link.application];
      if (sides == link.leaders.size()) topology_.intercommunicators.push_back(link);
    }
  }

  void narrow_mpi() {
    for (std::vector<uint32_t>& group : mpi_.groups) {
      for (uint32_t& task : group) task = numbers_.tasks[task];
      std::erase(group, kDropped);
    }
    for (model::MpiCommunicator& each : mpi_.communicators) {
      const bool is_gone =
          mpi_.groups[each.group].empty() || mpi_.groups[each.other_group.value_or(each.group)].empty();
      numbers_.communicators.push_back(is_gone ? kDropped : 0);
      each.application = applications_[each.application];
      if (!each.grid) continue;
      auto& coordinates = each.grid->coordinates;
      for (auto& [task, place] : std::exchange(coordinates, {})) {
        if (numbers_.tasks[task] != kDropped) coordinates[numbers_.tasks[task]] = std::move(place);
      }
    }
    count_up(numbers_.communicators);
    drop_items(mpi_.communicators, numbers_.communicators);
  }

  model::Topology& topology_;
  model::Mpi& mpi_;
  Renumbering numbers_;
  // These are by the application's old index.
  std::vector<uint32_t> applications_;
  std::vector<uint32_t> first_tasks_;
  std::vector<uint32_t> new_first_tasks_;
};

}  // namespace

Renumbering select_tasks(std::span<const Range> chosen, model::Header& header) {
  if (!chosen.empty()) return Selector(chosen, header).apply();
  return {unchanged(header.topology.tasks.size()), unchanged(header.topology.threads.size()),
          unchanged(header.mpi.communicators.size())};
}

TargetRanks::TargetRanks(const model::Topology& topology, const Renumbering& numbers) : topology_(topology) {
  if (std::ranges::find(numbers.tasks, kDropped) == numbers.tasks.end()) return;
  worlds_.resize(topology.tasks.back().application + 1);
  for (uint32_t task = 0; task < topology.tasks.size(); ++task)
    worlds_[topology.tasks[task].application].push_back(numbers.tasks[task]);
  for (Ranks& world : worlds_) count_up(world);
  for (const model::Communicator& communicator : topology.communicators) {
    const Ranks& world = worlds_[communicator.application];
    Ranks ranks;
    for (const uint32_t task : communicator.tasks)
      ranks.push_back(task < world.size() ? world[task] : kDropped);
    count_up(ranks);
    communicators_[{communicator.application, communicator.id}] = std::move(ranks);
  }
}

bool TargetRanks::renumber(uint32_t thread, model::Attributes of_call, model::Attribute& attribute) const {
  auto* rank = std::get_if<int64_t>(&attribute.value);
  if (worlds_.empty() || attribute.key->meaning != model::Key::Meaning::kTarget || rank == nullptr)
    return true;
  const uint32_t application = topology_.tasks[topology_.threads[thread].task].application;
  const auto* group = model::find_attribute<int64_t>(of_call, model::Key::Meaning::kGroup);
  const auto listed = group != nullptr ? communicators_.find({application, *group}) : communicators_.end();
  const Ranks& ranks = listed != communicators_.end() ? listed->second : worlds_[application];
  if (static_cast<uint64_t>(*rank) >= ranks.size()) return true;
  *rank = ranks[*rank];
  return std::cmp_not_equal(*rank, kDropped);
}

}  // namespace extrae::filter
