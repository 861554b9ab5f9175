#include "offline/write/perfetto/thread_tracks.h"

#include <fmt/format.h>

#include <string>

namespace extrae::writers::perfetto {
namespace {

// Perfetto sorts processes by name.
std::string zero_padded(size_t number, size_t largest) {
  return fmt::format("{:0{}}", number, fmt::formatted_size("{}", largest));
}

// Such as "Task 07: solver (pid 4242 on node3)". Tasks count from 1 in each application, as in Paraver.
std::string process_name(const model::Topology& topology, const model::Task& task, size_t number) {
  const size_t applications = size_t{topology.tasks.back().application} + 1;
  std::string name = "Task ";
  if (applications > 1) name += zero_padded(size_t{task.application} + 1, applications) + ".";
  name += zero_padded(number, topology.tasks.size());
  if (!task.name.empty()) name += ": " + task.name;

  const std::string& host = topology.nodes[task.node].name;
  std::vector<std::string> place;
  if (task.pid != 0) place.push_back(fmt::format("pid {}", task.pid));
  if (!host.empty()) place.push_back("on " + host);
  return place.empty() ? name : fmt::format("{} ({})", name, fmt::join(place, " "));
}

std::vector<std::string> labels_of(const model::Topology& topology, const model::Task& task) {
  std::vector<std::string> labels;
  for (const model::Properties* properties : {&task.properties, &topology.nodes[task.node].properties}) {
    for (const auto& [name, value] : *properties) labels.push_back(fmt::format("{}={}", name, value));
  }
  return labels;
}

}  // namespace

// Real ids repeat among hosts, and virtual threads have none. So a tid is the row's number from 1, and a pid
// is the tid of the first thread, which is what Perfetto expects of Linux.
std::vector<TrackId> add_thread_tracks(const model::Topology& topology, PacketWriter& packets) {
  std::vector<TrackId> groups;
  groups.reserve(topology.threads.size());
  uint32_t application = 0;
  size_t task_number = 0;
  for (const model::Task& task : topology.tasks) {
    if (task.application != application) task_number = 0;
    application = task.application;
    const auto pid = static_cast<uint32_t>(groups.size() + 1);
    packets.add_process(pid, process_name(topology, task, ++task_number), labels_of(topology, task));
    for (uint32_t index = 0; index < task.thread_count; ++index) {
      const model::Thread& thread = topology.threads[groups.size()];
      const std::string name = thread.name.empty() ? fmt::format("Thread {}", index + 1) : thread.name;
      // Perfetto draws a thread's own children beside it, mixed with those of other threads. A group keeps
      // them together.
      groups.push_back(packets.add_track({.parent = packets.add_thread(pid, pid + index, name),
                                          .kind = TrackKind::kGroup,
                                          .name = name,
                                          .description = thread.is_virtual ? "A virtual thread" : ""}));
    }
  }
  return groups;
}

}  // namespace extrae::writers::perfetto
