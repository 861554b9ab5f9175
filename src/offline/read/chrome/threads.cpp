#include "offline/read/chrome/threads.h"

#include <fmt/format.h>

#include <numeric>
#include <utility>

#include "offline/read/chrome/numbers.h"

namespace extrae::readers::chrome {

uint32_t Threads::add(const Event& event) {
  const auto [process, is_new_process] = process_indexes_.try_emplace(event.pid, processes_.size());
  if (is_new_process) processes_.push_back({event.pid});
  const std::string& tid = event.tid.empty() ? event.pid : event.tid;
  const auto [thread, is_new] = processes_[process->second].threads.try_emplace(tid, threads_.size());
  if (is_new) threads_.push_back({tid, process->second});
  return thread->second;
}

void Threads::add_metadata(uint32_t thread, const Event& event) {
  const bool is_of_process = event.name.starts_with("process_");
  if (!is_of_process && !event.name.starts_with("thread_")) return;
  Entry& entry = is_of_process ? processes_[process_of(thread)] : threads_[thread];
  const std::string subject = event.name.substr(event.name.find('_') + 1);
  const auto argument = std::ranges::find(event.arguments, subject, &Argument::key);
  if (argument == event.arguments.end()) return;
  if (subject == "name") entry.name = argument->text;
  if (subject == "labels") entry.labels = argument->text;
  if (subject == "sort_index") entry.sort_index = integer_of(argument->text).value_or(0);
}

void Threads::sort(std::vector<uint32_t>& indexes, const std::vector<Entry>& entries) {
  std::ranges::sort(indexes, {}, [&](uint32_t index) {
    const Entry& entry = entries[index];
    return std::tuple(entry.sort_index, integer_of(entry.id).value_or(INT64_MAX), std::string_view(entry.id));
  });
}

std::string Threads::name_of(const Entry& thread) {
  if (!thread.name.empty()) return thread.name;
  return integer_of(thread.id) ? "Thread " + thread.id : thread.id;
}

model::Task Threads::task_of(const Entry& process) {
  const int64_t pid = integer_of(process.id).value_or(-1);
  model::Task task{.name = process.name};
  if (std::in_range<uint32_t>(pid)) {
    task.pid = static_cast<uint32_t>(pid);
  } else if (task.name.empty()) {
    task.name = process.id;
  }
  if (!process.labels.empty())
    task.name = task.name.empty() ? process.labels : fmt::format("{} ({})", task.name, process.labels);
  return task;
}

Threads::Places Threads::arrange(const std::vector<FurtherRow>& further_rows,
                                 model::Topology& topology) const {
  Places places{std::vector<uint32_t>(size() + further_rows.size()),
                std::vector<uint32_t>(processes_.size())};
  std::map<std::pair<bool, uint32_t>, std::vector<size_t>> rows_by_owner;
  for (size_t index = 0; index < further_rows.size(); ++index)
    rows_by_owner[{further_rows[index].is_async, further_rows[index].owner}].push_back(size() + index);
  const auto add_row = [&](std::string name, bool is_virtual) {
    topology.threads.push_back({static_cast<uint32_t>(topology.tasks.size()), std::move(name), is_virtual});
    return static_cast<uint32_t>(topology.threads.size() - 1);
  };
  const auto add_further_rows = [&](bool is_async, uint32_t owner, const std::string& name) {
    const std::vector<size_t>& rows = rows_by_owner[{is_async, owner}];
    const size_t digits = std::to_string(rows.size()).size();
    for (size_t index = 0; index < rows.size(); ++index)
      places.of_rows[rows[index]] = add_row(fmt::format("{} {:0{}}", name, index + 1, digits), true);
  };

  std::vector<uint32_t> processes(processes_.size());
  std::iota(processes.begin(), processes.end(), 0);
  sort(processes, processes_);
  for (const uint32_t process : processes) {
    const auto first = places.of_processes[process] = static_cast<uint32_t>(topology.threads.size());
    std::vector<uint32_t> threads;
    for (const auto& [id, thread] : processes_[process].threads) {
      if (threads_[thread].is_used) threads.push_back(thread);
    }
    sort(threads, threads_);
    if (threads.empty() && processes_[process].is_used) add_row("Counters", true);
    for (const uint32_t thread : threads) {
      const std::string name = name_of(threads_[thread]);
      places.of_rows[thread] = add_row(name, false);
      add_further_rows(false, thread, name.empty() ? "Overlap" : name + ", overlap");
    }
    add_further_rows(true, process, "Async");
    if (topology.threads.size() == first) continue;
    topology.tasks.push_back(task_of(processes_[process]));
    topology.tasks.back().thread_count = static_cast<uint32_t>(topology.threads.size() - first);
  }
  topology.nodes.push_back({"", 1});
  return places;
}

}  // namespace extrae::readers::chrome
