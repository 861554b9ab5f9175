#include "reader/runs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>

namespace extrae::reader {
namespace {

// Files are numbered in order of start, and a group goes by its earliest file.
class Groups {
 public:
  explicit Groups(size_t count) : parents_(count) { std::iota(parents_.begin(), parents_.end(), 0); }

  size_t first_of(size_t file) {
    while (parents_[file] != file) file = parents_[file] = parents_[parents_[file]];
    return file;
  }

  void join(size_t left, size_t right) {
    const size_t first = std::min(first_of(left), first_of(right));
    parents_[first_of(left)] = first;
    parents_[first_of(right)] = first;
  }

 private:
  std::vector<size_t> parents_;
};

void join_by_run_id(const Run& files, Groups& groups) {
  std::unordered_map<uint64_t, size_t> first_with_id;
  for (size_t index = 0; index < files.size(); ++index) {
    if (files[index].run_id == 0) continue;
    groups.join(index, first_with_id.try_emplace(files[index].run_id, index).first->second);
  }
}

// A run id of its own takes a process out of its parent's run.
void join_relatives(const Run& files, Groups& groups) {
  std::unordered_map<uint64_t, size_t> first_with_key;
  for (size_t index = 0; index < files.size(); ++index) {
    first_with_key.try_emplace(files[index].process_key, index);
    first_with_key.try_emplace(files[index].family_key, index);
  }
  for (size_t index = 0; index < files.size(); ++index) {
    const RawFile& file = files[index];
    if (file.run_id != 0) continue;
    groups.join(index, first_with_key[file.process_key]);
    groups.join(index, first_with_key[file.family_key]);
    for (const uint64_t key : file.ancestor_keys) {
      const auto ancestor = first_with_key.find(key);
      if (ancestor == first_with_key.end()) continue;
      groups.join(index, ancestor->second);
      break;
    }
  }
}

// Processes that are one run by descent.
struct Family {
  size_t first_file = 0;
  std::set<uint32_t> claims;
  uint32_t task_count = 0;
  uint64_t start_ns = 0;
  uint64_t end_ns = 0;  // as far as is known
};

std::vector<Family> families_without_run_id(const Run& files, Groups& groups) {
  std::map<size_t, Family> by_first_file;
  std::set<size_t> with_run_id;
  for (size_t index = 0; index < files.size(); ++index) {
    const RawFile& file = files[index];
    Family& family = by_first_file[groups.first_of(index)];
    family.first_file = groups.first_of(index);
    family.start_ns = files[family.first_file].start.wall_ns;
    family.end_ns = std::max({family.end_ns, file.start.wall_ns, file.status.end_wall_ns});
    family.task_count = std::max(family.task_count, file.status.task_count);
    if (file.status.task != format::kNoTask) {
      family.claims.insert(file.status.task);
    } else if (index == family.first_file) {
      family.claims.insert(0);
    }
    if (file.run_id != 0) with_run_id.insert(family.first_file);
  }
  std::vector<Family> families;
  for (auto& [first_file, family] : by_first_file) {
    if (!with_run_id.contains(first_file)) families.push_back(std::move(family));
  }
  return families;
}

bool shares_a_claim(const Family& family, const std::set<uint32_t>& claims) {
  return std::ranges::any_of(family.claims, [&](uint32_t task) { return claims.contains(task); });
}

// The newcomer has claimed a task again, but the tasks of its run that started before it may have claimed
// ids that the earlier run never had. Returns where in `members` they begin.
size_t start_of_next_run(std::span<const Family* const> members, const Family& newcomer) {
  std::vector<uint64_t> latest_end{0};
  for (const Family* member : members) latest_end.push_back(std::max(latest_end.back(), member->end_ns));
  size_t start = members.size();
  bool all_declare_its_count = newcomer.task_count > 0;
  for (size_t index = members.size() - 1; index > 0 && !shares_a_claim(*members[index], newcomer.claims);
       --index) {
    const Family& member = *members[index];
    all_declare_its_count = all_declare_its_count && member.task_count == newcomer.task_count;
    const bool differs_from_earlier =
        all_declare_its_count && members[index - 1]->task_count != member.task_count;
    const bool lives_with_it_alone = latest_end[index] < member.start_ns && member.end_ns > newcomer.start_ns;
    if (differs_from_earlier || lives_with_it_alone) start = index;
  }
  return start;
}

// Files of different prefixes are in different lists, and so in different runs.
void join_by_task_claims(const Run& files, Groups& groups) {
  struct OpenRun {
    std::vector<const Family*> members;
    std::set<uint32_t> claims;
  };
  const auto close = [&groups](OpenRun& run, size_t count) {
    for (size_t index = 0; index < count; ++index) {
      groups.join(run.members[index]->first_file, run.members[0]->first_file);
      for (const uint32_t task : run.members[index]->claims) run.claims.erase(task);
    }
    run.members.erase(run.members.begin(), run.members.begin() + static_cast<ptrdiff_t>(count));
  };
  const std::vector<Family> families = families_without_run_id(files, groups);
  std::map<std::string, OpenRun> open_runs;
  for (const Family& family : families) {
    OpenRun& run = open_runs[prefix_of(files[family.first_file])];
    if (shares_a_claim(family, run.claims)) close(run, start_of_next_run(run.members, family));
    run.members.push_back(&family);
    run.claims.insert(family.claims.begin(), family.claims.end());
  }
  for (auto& [prefix, run] : open_runs) close(run, run.members.size());
}

}  // namespace

void sort_by_start(Run& files) {
  std::ranges::sort(files, {},
                    [](const RawFile& file) { return std::tie(file.start.wall_ns, file.file_id); });
}

std::vector<Run> split_into_runs(std::vector<RawFile> files) {
  sort_by_start(files);
  Groups groups(files.size());
  join_by_run_id(files, groups);
  join_relatives(files, groups);
  join_by_task_claims(files, groups);

  std::map<size_t, Run> by_first_file;
  for (size_t index = 0; index < files.size(); ++index) {
    by_first_file[groups.first_of(index)].push_back(std::move(files[index]));
  }
  std::vector<Run> runs;
  runs.reserve(by_first_file.size());
  for (auto& [first_file, run] : by_first_file) runs.push_back(std::move(run));
  return runs;
}

}  // namespace extrae::reader
