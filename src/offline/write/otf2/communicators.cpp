#include "offline/write/otf2/communicators.h"

#include <algorithm>

namespace extrae::writers::otf2 {

Communicators::Communicators(const model::Header& header)
    : header_(header), topology_(header.topology), ranks_(header.mpi.groups.size()) {
  const model::Topology& topology = header.topology;
  uint64_t thread = 0;
  for (uint32_t task = 0; task < topology.tasks.size(); ++task) {
    first_tasks_.resize(topology.tasks[task].application + 1, task);
    first_threads_.push_back(thread);
    thread += topology.tasks[task].thread_count;
  }
  first_tasks_.push_back(static_cast<uint32_t>(topology.tasks.size()));
  first_extra_ = application_count();
  for (const model::MpiCommunicator& each : header.mpi.communicators) {
    const std::vector<uint32_t>& tasks = header.mpi.groups[each.group];
    const bool is_whole_world =
        each.is_world && tasks.size() == first_task(each.application + 1) - first_task(each.application) &&
        std::ranges::is_sorted(tasks);
    numbers_.push_back(is_whole_world ? each.application : first_extra_++);
  }
  if (numbers_.empty()) first_extra_ += static_cast<uint32_t>(topology.communicators.size());
}

std::optional<uint32_t> Communicators::rank_in_group(uint32_t group, uint32_t task) {
  std::vector<std::pair<uint32_t, uint32_t>>& ranks = ranks_[group];
  if (ranks.empty()) {
    for (const uint32_t member : header_.mpi.groups[group]) ranks.emplace_back(member, ranks.size());
    std::ranges::sort(ranks);
  }
  const auto found = std::ranges::lower_bound(ranks, std::pair(task, 0U));
  return found != ranks.end() && found->first == task ? std::optional(found->second) : std::nullopt;
}

std::optional<uint32_t> Communicators::rank_of(uint32_t communicator, uint32_t task) {
  const model::MpiCommunicator& known = header_.mpi.communicators[communicator];
  const std::optional<uint32_t> rank = rank_in_group(known.group, task);
  if (rank || !known.other_group) return rank;
  const std::optional<uint32_t> beyond = rank_in_group(*known.other_group, task);
  if (!beyond) return std::nullopt;
  return static_cast<uint32_t>(header_.mpi.groups[known.group].size()) + *beyond;
}

uint32_t Communicators::mpi_communicator_of(const model::Arrow& message) {
  const auto is_rank = [&](uint32_t thread) {
    const uint32_t task = topology_.threads[thread].task;
    return thread == first_threads_[task] && rank_of(message.communicator, task).has_value();
  };
  // A whole world is the one that other messages take, and they must share its order.
  const bool is_needed = message.communicator != model::kNoCommunicator &&
                         number_of(message.communicator) >= application_count();
  return is_needed && is_rank(message.sender.thread) && is_rank(message.receiver.thread)
             ? message.communicator
             : model::kNoCommunicator;
}

Route Communicators::route(uint32_t sender, uint32_t receiver, uint32_t communicator, uint32_t copy) {
  const uint32_t from = topology_.threads[sender].task;
  const uint32_t to = topology_.threads[receiver].task;
  const uint32_t application = topology_.tasks[from].application;
  if (communicator != model::kNoCommunicator) {
    return {copy == 0 ? number_of(communicator) : extra({application, copy, communicator}),
            rank_of(communicator, from).value_or(0), rank_of(communicator, to).value_or(0)};
  }
  if (sender != first_threads_[from] || receiver != first_threads_[to] ||
      topology_.tasks[to].application != application) {
    return {extra({kAllThreads, copy}), sender, receiver};
  }
  return {copy == 0 ? application : extra({application, copy}), from - first_task(application),
          to - first_task(application)};
}

void Communicators::number_windows(io::Team& team) {
  std::vector<Window> own;
  own.reserve(windows_.size());
  for (const auto& [window, number] : windows_) own.push_back(window);
  for (const Window window : team.gather(own)) windows_.try_emplace(window);
  uint32_t next = 0;
  for (auto& [window, number] : windows_) number = next++;
}

uint32_t Communicators::extra(const Extra& wanted) {
  const size_t next = first_extra_ + extras_.size();
  const auto [entry, is_new] = extra_numbers_.try_emplace(wanted, static_cast<uint32_t>(next));
  if (is_new) extras_.push_back(wanted);
  return entry->second;
}

}  // namespace extrae::writers::otf2
