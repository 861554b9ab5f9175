#include "offline/read/raw/files/runs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <tuple>
#include <unordered_map>

namespace extrae::raw {
namespace {

uint64_t outputs_of(const RawFile& file) { return names_outputs(file) ? file.outputs_key : 0; }

uint64_t end_of(const RawFile& file) { return std::max(file.start.wall_ns, file.status.end_wall_ns); }

// Files are numbered in order of start, and a group goes by its earliest file.
class Groups {
 public:
  explicit Groups(const Run& files) : parents_(files.size()), outputs_(files.size()) {
    std::iota(parents_.begin(), parents_.end(), 0);
    std::ranges::transform(files, outputs_.begin(), outputs_of);
  }

  size_t first_of(size_t file) {
    while (parents_[file] != file) file = parents_[file] = parents_[parents_[file]];
    return file;
  }

  void join(size_t left, size_t right) {
    const size_t one = first_of(left);
    const size_t other = first_of(right);
    const size_t first = std::min(one, other);
    outputs_[first] = std::max(outputs_[one], outputs_[other]);
    parents_[one] = parents_[other] = first;
  }

  // Unless the child names outputs of its own.
  void join_child(size_t child, size_t parent) {
    const uint64_t outputs = outputs_[first_of(child)];
    if (outputs == 0 || outputs == outputs_[first_of(parent)]) join(child, parent);
  }

 private:
  std::vector<size_t> parents_;
  std::vector<uint64_t> outputs_;  // by first file; 0 if the group names none
};

// `id_of` gives 0 for a file that has none.
void join_by_id(const Run& files, Groups& groups, uint64_t (*id_of)(const RawFile&),
                void (Groups::*join)(size_t, size_t) = &Groups::join) {
  std::unordered_map<uint64_t, size_t> first_with_id;
  for (size_t index = 0; index < files.size(); ++index) {
    if (const uint64_t id = id_of(files[index]))
      (groups.*join)(index, first_with_id.try_emplace(id, index).first->second);
  }
}

// With %p in the output's name, each descendant names another output.
void join_descendants(const Run& files, Groups& groups) {
  join_by_id(files, groups, [](const RawFile& file) {
    return file.descent_id != 0 ? file.descent_id + outputs_of(file) : 0;
  });
  join_by_id(files, groups, [](const RawFile& file) { return file.descent_id; }, &Groups::join_child);
}

// For children that did not get their parent's environment. A run id of its own keeps a process apart.
void join_relatives(const Run& files, Groups& groups) {
  std::unordered_map<uint64_t, size_t> latest_with_key;
  for (size_t index = 0; index < files.size(); ++index) {
    const RawFile& file = files[index];
    std::vector<uint64_t> keys{file.process_key, file.family_key};
    keys.insert(keys.end(), file.ancestor_keys.begin(), file.ancestor_keys.end());
    const auto nearest =
        std::ranges::find_if(keys, [&](uint64_t key) { return latest_with_key.contains(key); });
    if (file.run_id == 0 && nearest != keys.end()) {
      const size_t relative = latest_with_key[*nearest];
      // It is the same program, which went on after a session or a fini.
      if (nearest == keys.begin() && has_ended_in_order(files[relative])) groups.join(index, relative);
      groups.join_child(index, relative);
    }
    latest_with_key[file.process_key] = index;
    latest_with_key.try_emplace(file.family_key, index);
  }
}

// The ids come from locks, which not every file system shares among hosts, so the times count too.
void join_overlapping(const Run& files, Groups& groups) {
  join_by_id(files, groups, [](const RawFile& file) { return file.overlap_id; });
  std::unordered_map<uint64_t, size_t> last_to_end;
  for (size_t index = 0; index < files.size(); ++index) {
    if (!names_outputs(files[index])) continue;
    size_t& other = last_to_end.try_emplace(files[index].outputs_key, index).first->second;
    if (files[index].start.wall_ns < end_of(files[other])) groups.join(index, other);
    if (end_of(files[index]) > end_of(files[other])) other = index;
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

std::vector<Family> families_without_run_id_or_outputs(const Run& files, Groups& groups) {
  std::map<size_t, Family> by_first_file;
  std::set<size_t> settled;
  for (size_t index = 0; index < files.size(); ++index) {
    const RawFile& file = files[index];
    Family& family = by_first_file[groups.first_of(index)];
    family.first_file = groups.first_of(index);
    family.start_ns = files[family.first_file].start.wall_ns;
    family.end_ns = std::max(family.end_ns, end_of(file));
    family.task_count = std::max(family.task_count, file.status.task_count);
    if (file.status.task != format::kNoTask) {
      family.claims.insert(file.status.task);
    } else if (index == family.first_file) {
      family.claims.insert(0);
    }
    if (file.run_id != 0 || names_outputs(file)) settled.insert(family.first_file);
  }
  std::vector<Family> families;
  for (auto& [first_file, family] : by_first_file) {
    if (!settled.contains(first_file)) families.push_back(std::move(family));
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
  const std::vector<Family> families = families_without_run_id_or_outputs(files, groups);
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
  Groups groups(files);
  join_overlapping(files, groups);
  join_descendants(files, groups);
  join_relatives(files, groups);
  // Only a run id joins different outputs, so it comes after the rules that compare them.
  join_by_id(files, groups, [](const RawFile& file) { return file.run_id; });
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

}  // namespace extrae::raw
