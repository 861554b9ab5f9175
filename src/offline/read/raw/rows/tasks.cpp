#include "offline/read/raw/rows/tasks.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <unordered_map>

#include "offline/read/raw/options.h"

namespace extrae::raw {
namespace {

// A search, because a workflow has an application for each of its tasks.
std::span<const Source> sources_of(const std::vector<Source>& sources, uint32_t application) {
  return std::ranges::equal_range(sources, application, {}, &Source::application);
}

// One plan for each process, with its claim as the address.
std::vector<TaskPlan> group_by_process(const std::vector<Source>& sources, uint32_t application) {
  std::vector<TaskPlan> processes;
  std::unordered_map<uint64_t, size_t> by_key;
  for (const Source& source : sources_of(sources, application)) {
    const RawFile& file = source.index.file;
    const auto known = by_key.find(file.process_key);
    // A process that starts again under another id is another task.
    const bool continues = known != by_key.end() && (file.status.task == format::kNoTask ||
                                                     processes[known->second].address == format::kNoTask ||
                                                     processes[known->second].address == file.status.task);
    if (!continues) {
      by_key[file.process_key] = processes.size();
      processes.push_back({.application = application, .address = format::kNoTask, .sources = {}});
    }
    TaskPlan& process = processes[by_key[file.process_key]];
    process.sources.push_back(static_cast<uint32_t>(&source - sources.data()));
    if (file.status.task != format::kNoTask) process.address = file.status.task;
  }
  return processes;
}

// The first to claim an id gets it, and the others take the lowest ids that are left.
std::map<uint32_t, TaskPlan> place(std::vector<TaskPlan> processes, uint32_t declared,
                                   io::Findings& findings) {
  std::map<uint32_t, TaskPlan> placed;
  std::vector<TaskPlan> waiting;
  for (TaskPlan& process : processes) {
    if (process.address != format::kNoTask && !placed.contains(process.address)) {
      placed[process.address] = std::move(process);
    } else {
      waiting.push_back(std::move(process));
    }
  }
  uint32_t free_id = 0;
  uint32_t spare_id = declared;  // a repeat must not pass for a task that is missing
  uint64_t repeats = 0;
  for (TaskPlan& process : waiting) {
    const bool is_repeat = process.address != format::kNoTask;
    uint32_t& id = is_repeat ? spare_id : free_id;
    while (placed.contains(id)) ++id;
    repeats += is_repeat ? 1 : 0;
    if (!is_repeat) process.address = id;
    placed[id] = std::move(process);
  }
  findings.warn_of("", repeats, "task id",
                   " had already been claimed; each such process is a task of its own");
  return placed;
}

uint32_t declared_tasks(const std::vector<Source>& sources, uint32_t application) {
  uint32_t declared = 0;
  for (const Source& source : sources_of(sources, application))
    declared = std::max(declared, source.index.file.status.task_count);
  return declared;
}

void report_missing(const std::map<uint32_t, TaskPlan>& placed, uint32_t declared, io::Findings& findings) {
  const auto present =
      std::ranges::count_if(placed, [&](const auto& entry) { return entry.first < declared; });
  if (std::cmp_less(present, declared)) {
    findings.warn(fmt::format("the run declares {}, but has raw files of only {} of them",
                              io::counted(declared, "task"), present));
  }
}

void append_application(std::map<uint32_t, TaskPlan> placed, std::vector<TaskPlan>& tasks,
                        io::Findings& findings) {
  const size_t first = tasks.size();
  const bool keeps_gaps = uint64_t{placed.rbegin()->first} + 1 - placed.size() <= kMostEmptyRows;
  if (!keeps_gaps) findings.note("task ids are sparse, so tasks are shown in order of id with no empty rows");
  for (auto& [id, task] : placed) {
    while (keeps_gaps && tasks.size() - first < id) {
      tasks.push_back({.application = task.application,
                       .address = static_cast<uint32_t>(tasks.size() - first),
                       .sources = {}});
    }
    task.is_renumbered = task.address != tasks.size() - first;
    tasks.push_back(std::move(task));
  }
}

// The kernel's thread ids, by stream.
std::map<uint32_t, uint32_t> threads_of(const FileIndex& index) {
  std::map<uint32_t, uint32_t> threads;
  for (const StreamIndex& stream : index.threads) threads.emplace(stream.id, stream.os_thread);
  for (const TotalsIndex& table : index.totals) threads.emplace(table.parts.id, table.parts.os_thread);
  threads.erase(format::kDefinitionStream);
  return threads;
}

// A process has several raw files after exec, or with two runtimes in it, and each numbers its streams
// from 1. A row is a thread's, so the streams of one task are matched by the kernel's thread ids.
void number_threads_across_files(const std::vector<TaskPlan>& tasks, std::vector<Source>& sources) {
  for (const TaskPlan& task : tasks) {
    if (task.sources.size() < 2) continue;
    const Source& first = sources[task.sources.front()];
    std::unordered_map<uint32_t, uint32_t> numbers{{first.index.file.pid, first.first_stream}};
    uint32_t last_number = first.first_stream;
    for (const uint32_t index : task.sources) {
      Source& source = sources[index];
      const std::map<uint32_t, uint32_t> threads = threads_of(source.index);
      for (const auto& [stream, os_thread] : threads) {
        const auto known = numbers.find(os_thread);
        uint32_t number = known != numbers.end() ? known->second : last_number + 1;
        if (&source == &first) number = stream;
        last_number = std::max(last_number, number);
        if (number != stream) source.thread_numbers[stream] = number;
      }
      // Afterwards, since an id that comes twice in one file is that of two threads.
      for (const auto& [stream, os_thread] : threads) numbers[os_thread] = thread_number(source, stream);
    }
  }
}

// A process knows its parent's id only if it was forked. One that loaded the runtime knows its parent's key.
void find_parents(std::vector<Source>& sources) {
  std::unordered_map<uint64_t, uint32_t> pids;
  for (const Source& source : sources) pids[source.index.file.process_key] = source.index.file.pid;
  for (Source& source : sources) {
    RawFile& file = source.index.file;
    if (file.parent_pid != 0 || file.ancestor_keys.empty()) continue;
    if (const auto parent = pids.find(file.ancestor_keys.front()); parent != pids.end())
      file.parent_pid = parent->second;
  }
}

}  // namespace

std::vector<TaskPlan> assign_tasks(std::vector<Source>& sources, io::Findings& findings) {
  std::vector<TaskPlan> tasks;
  const bool is_stretch = has_cut(sources);  // some processes may lie outside it
  for (uint32_t application = 0; application <= sources.back().application; ++application) {
    const uint32_t declared = declared_tasks(sources, application);
    std::map<uint32_t, TaskPlan> placed = place(group_by_process(sources, application), declared, findings);
    if (!is_stretch) report_missing(placed, declared, findings);
    append_application(std::move(placed), tasks, findings);
  }
  for (uint32_t task = 0; task < tasks.size(); ++task) {
    for (const uint32_t source : tasks[task].sources) sources[source].task = task;
  }
  number_threads_across_files(tasks, sources);
  find_parents(sources);
  return tasks;
}

}  // namespace extrae::raw
