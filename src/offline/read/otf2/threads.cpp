#include "offline/read/otf2/threads.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "offline/classic/notes.h"

namespace extrae::readers::otf2 {
namespace {

model::Properties properties_of(const Definitions& definitions, const Definitions::Place& place) {
  model::Properties properties;
  for (const auto& [name, value] : place.properties)
    properties[definitions.text(name)] = definitions.text(value);
  return properties;
}

// Takes the prefix and the number after it from the text. 0 if they are not there.
uint32_t take_number(std::string_view& text, std::string_view prefix) {
  uint32_t number = 0;
  if (!text.starts_with(prefix)) return 0;
  text.remove_prefix(std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

// We write "Task 0 of application 2: solver (pid 77)".
void read_own_name(std::string_view name, const model::Topology& topology, model::Task& task) {
  take_number(name, "Task ");
  const uint32_t latest = topology.tasks.empty() ? 0 : topology.tasks.back().application;
  const bool is_next = take_number(name, " of application ") > latest + 1 && !topology.tasks.empty();
  task.application = latest + (is_next ? 1 : 0);
  if (const size_t last = name.rfind(" (pid "); last != std::string_view::npos) {
    std::string_view pid = name.substr(last);
    task.pid = take_number(pid, " (pid ");
    name = name.substr(0, last);
  }
  task.name = name.starts_with(": ") ? name.substr(2) : name;
}

// The locations of each process, with the one that MPI names first. An accelerator's are its creator's.
std::vector<std::pair<uint32_t, std::vector<uint64_t>>> processes_of(const Definitions& definitions) {
  std::vector<std::pair<uint32_t, std::vector<uint64_t>>> processes;
  std::map<uint32_t, size_t> indexes;
  std::map<uint64_t, Definitions::Location> left = definitions.locations;
  const auto add = [&](uint64_t id) {
    const auto location = left.extract(id);
    if (!location) return;
    uint32_t process = location.mapped().process;
    const Definitions::Place* group = entry_of(definitions.processes, process);
    if (group != nullptr && definitions.processes.contains(group->creator)) process = group->creator;
    const auto [entry, is_new] = indexes.try_emplace(process, processes.size());
    if (is_new) processes.emplace_back().first = process;
    processes[entry->second].second.push_back(id);
  };
  const auto* ranks = entry_of(definitions.ranked_locations, OTF2_PARADIGM_MPI);
  if (ranks != nullptr && definitions.creator != Creator::kTau) std::ranges::for_each(*ranks, add);
  std::set<std::pair<uint32_t, uint64_t>> others;
  for (const auto& [id, location] : left) others.emplace(location.process, id);
  for (const auto& [process, id] : others) add(id);
  return processes;
}

}  // namespace

std::map<uint64_t, uint32_t> add_threads(const Definitions& definitions, model::Topology& topology) {
  const Definitions::Place unknown;
  const auto place_of = [&](const auto& places, uint32_t id) -> const Definitions::Place& {
    return places.contains(id) ? places.at(id) : unknown;
  };
  std::map<uint64_t, uint32_t> threads;
  std::map<uint32_t, uint32_t> nodes;
  std::vector<uint64_t> own_counters;
  for (const auto& [id, locations] : processes_of(definitions)) {
    const Definitions::Place& process = place_of(definitions.processes, id);
    const auto [node, is_new] = nodes.try_emplace(process.node, topology.nodes.size());
    if (const Definitions::Place& host = place_of(definitions.nodes, process.node); is_new)
      topology.nodes.push_back({definitions.text(host.name), 0, properties_of(definitions, host)});
    model::Task task{.node = node->second, .name = definitions.text(process.name)};
    task.properties = properties_of(definitions, process);
    if (definitions.is_ours()) read_own_name(definitions.text(process.name), topology, task);

    for (const uint64_t location : locations) {
      const Definitions::Location& known = definitions.locations.at(location);
      if (definitions.is_ours() && known.type == OTF2_LOCATION_TYPE_METRIC && task.thread_count > 0) {
        own_counters.push_back(location);
        continue;
      }
      threads[location] = static_cast<uint32_t>(topology.threads.size());
      model::Thread& thread = topology.threads.emplace_back();
      thread = {static_cast<uint32_t>(topology.tasks.size()), definitions.text(known.name)};
      const std::string number = fmt::format("{}.{}", thread.task, task.thread_count++);
      thread.is_virtual = definitions.is_ours() && thread.name == "Virtual thread " + number;
      if (thread.is_virtual || (definitions.is_ours() && thread.name == "Thread " + number))
        thread.name.clear();
    }
    topology.nodes[task.node].cpus += task.thread_count;
    topology.tasks.push_back(std::move(task));
  }
  if (definitions.is_ours()) classic::read_packed_row_names(topology);
  for (const uint64_t location : own_counters)
    threads[location] = static_cast<uint32_t>(location % topology.threads.size());
  return threads;
}

}  // namespace extrae::readers::otf2
