#include "reader/runs.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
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

// Files of different prefixes are in different lists, and so in different runs.
void join_by_task_claims(const Run& files, Groups& groups) {
  std::map<size_t, std::set<uint32_t>> claims_by_family;
  for (size_t index = 0; index < files.size(); ++index) {
    std::set<uint32_t>& claims = claims_by_family[groups.first_of(index)];
    if (files[index].status.task != format::kNoTask) claims.insert(files[index].status.task);
  }
  struct OpenRun {
    size_t first_file = 0;
    std::set<uint32_t> claims;
  };
  std::map<std::string, OpenRun> open_runs;
  for (auto& [first_file, claims] : claims_by_family) {
    if (files[first_file].run_id != 0) continue;
    if (claims.empty()) claims.insert(0);
    OpenRun& run = open_runs[prefix_of(files[first_file])];
    const auto is_taken = [&run](uint32_t task) { return run.claims.contains(task); };
    if (run.claims.empty() || std::ranges::any_of(claims, is_taken)) run = {first_file, {}};
    run.claims.merge(claims);
    groups.join(first_file, run.first_file);
  }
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
