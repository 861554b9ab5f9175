#include "offline/read/raw/messages/cut_collectives.h"

#include <algorithm>
#include <ranges>

#include "shared/format/payloads.h"

namespace extrae::raw {

void CutCollectives::count(const Communicators& communicators, uint32_t task, const Record& record) {
  // A damaged count must not make a sum overflow.
  constexpr uint64_t kMostSkipped = uint64_t{1} << 40;
  const auto fields = fields_of<format::SkippedCollectives>(record);  // both kinds begin alike
  const Communicators::Membership* membership = communicators.find(task, fields.communicator);
  if (membership == nullptr) return;
  const int64_t group = communicators.paraver_id(task, fields.communicator);
  for (Members* members :
       {&by_communicator_[membership->communicator], &by_call_[{group, fields.operation}]}) {
    Counts& counts = (*members)[task];
    if (record.tag == format::Tag::kCollective) {
      ++counts.inside;
    } else {
      uint64_t& skipped = fields.is_after != 0 ? counts.after : counts.before;
      skipped = std::min(skipped + std::min(fields.count, kMostSkipped), kMostSkipped);
    }
  }
}

// Where the first ones were overwritten, the members' last ones are the same, provided that all have ended.
void CutCollectives::align(Members& members) const {
  const auto has_member_in = [&](const std::set<uint32_t>& tasks) {
    return std::ranges::any_of(members | std::views::keys,
                               [&](uint32_t task) { return tasks.contains(task); });
  };
  const bool is_from_the_end = has_member_in(overwritten_);
  const bool is_unknown = is_from_the_end && has_member_in(unfinished_) && members.size() > 1;
  const auto number_of_first = [&](const Counts& counts) {
    return is_from_the_end ? -static_cast<int64_t>(counts.inside + counts.after)
                           : static_cast<int64_t>(counts.before);
  };
  int64_t first = INT64_MIN;
  int64_t end = INT64_MAX;
  for (const Counts& counts : members | std::views::values) {
    first = std::max(first, number_of_first(counts));
    end = std::min(end, number_of_first(counts) + static_cast<int64_t>(counts.inside));
  }
  for (Counts& counts : members | std::views::values) {
    counts.first = is_unknown ? UINT64_MAX : first - number_of_first(counts);
    counts.end = std::max(first, end) - number_of_first(counts);
  }
}

void CutCollectives::finish(const std::vector<Source>& sources, model::Mpi& mpi) {
  for (const Source& source : sources) {
    if (source.index.kept.complete_from > 0) overwritten_.insert(source.task);
    if (!has_ended_in_order(source.index.file)) unfinished_.insert(source.task);
  }
  for (auto& [number, members] : by_communicator_) {
    const model::MpiCommunicator& communicator = mpi.communicators[number];
    for (const uint32_t group : {communicator.group, communicator.other_group.value_or(communicator.group)}) {
      for (const uint32_t task : mpi.groups[group]) members.try_emplace(task);
    }
    align(members);
  }
  for (auto& [call, members] : by_call_) {
    align(members);
    for (const auto& [task, counts] : members)
      mpi.unpaired_calls[{task, call.first, call.second}] = counts.first;
  }
}

bool CutCollectives::is_whole(uint32_t task, uint32_t communicator, uint64_t number) const {
  const auto members = by_communicator_.find(communicator);
  if (members == by_communicator_.end()) return true;
  const auto counts = members->second.find(task);
  return counts == members->second.end() || (number >= counts->second.first && number < counts->second.end);
}

}  // namespace extrae::raw
