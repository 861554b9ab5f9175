#include "offline/write/perfetto/tracks.h"

#include <fmt/format.h>

#include <string>

#include "offline/write/perfetto/packet.h"

namespace extrae::writers::perfetto {
namespace {

// Perfetto sorts processes by name.
std::string zero_padded(size_t number, size_t largest) {
  return fmt::format("{:0{}}", number, std::to_string(largest).size());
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

}  // namespace

template <typename Fill>
TrackId Tracks::write_descriptor(Fill fill) {
  ++last_track_;
  write_packet(file_, [&](pbf_writer& packet) {
    pbf_writer descriptor(packet, schema::packet::kTrackDescriptor);
    descriptor.add_uint64(schema::track::kUuid, last_track_);
    fill(descriptor);
  });
  return TrackId{last_track_};
}

// Real ids repeat among hosts, and virtual threads have none. So a tid is the row's number from 1, and a pid
// is the tid of the first thread, which is what Perfetto expects of Linux.
Tracks::Tracks(const model::Topology& topology, io::OutputFile& file) : file_(file) {
  parents_.reserve(topology.threads.size());
  uint32_t application = 0;
  size_t task_number = 0;
  for (const model::Task& task : topology.tasks) {
    if (task.application != application) task_number = 0;
    application = task.application;
    const auto pid = static_cast<uint32_t>(parents_.size() + 1);
    write_descriptor([&](pbf_writer& descriptor) {
      pbf_writer process(descriptor, schema::track::kProcess);
      process.add_uint32(schema::process::kPid, pid);
      add_text(process, schema::process::kName, process_name(topology, task, ++task_number));
      for (const model::Properties* properties : {&task.properties, &topology.nodes[task.node].properties}) {
        for (const auto& [name, value] : *properties)
          add_text(process, schema::process::kLabel, fmt::format("{}={}", name, value));
      }
    });
    for (uint32_t index = 0; index < task.thread_count; ++index)
      add_thread(topology.threads[parents_.size()], pid, index);
  }
}

void Tracks::add_thread(const model::Thread& thread, uint32_t pid, uint32_t index) {
  const std::string name = thread.name.empty() ? fmt::format("Thread {}", index + 1) : thread.name;
  const auto row = static_cast<uint32_t>(parents_.size());
  parents_.push_back(write_descriptor([&](pbf_writer& descriptor) {
    pbf_writer fields(descriptor, schema::track::kThread);
    fields.add_uint32(schema::thread::kPid, pid);
    fields.add_uint32(schema::thread::kTid, pid + index);
    add_text(fields, schema::thread::kName, name);
  }));
  // Perfetto draws a thread's own children beside it, mixed with those of other threads. A group keeps them
  // together.
  parents_[row] = add(
      row, {TrackKind::kGroup, name, 0, thread.is_virtual && !thread.holds_spans ? "A virtual thread" : ""});
}

TrackId Tracks::add(uint32_t thread, const ChildTrack& track) {
  return write_descriptor([&](pbf_writer& descriptor) {
    descriptor.add_uint64(schema::track::kParentUuid, static_cast<uint64_t>(parents_[thread]));
    add_text(descriptor, schema::track::kName, track.name);
    add_text(descriptor, schema::track::kDescription, track.description);
    descriptor.add_int32(schema::track::kSiblingOrderRank, track.rank);
    if (track.kind == TrackKind::kGroup) {
      descriptor.add_enum(schema::track::kChildOrdering, schema::track::kOrderByRank);
    }
    // A nested writer would drop the message for being empty, and its presence is what counts.
    if (track.kind == TrackKind::kCounter) {
      std::string fields;
      pbf_writer counter(fields);
      add_text(counter, schema::counter::kUnitName, track.unit);
      descriptor.add_message(schema::track::kCounter, fields);
    }
    if (track.kind == TrackKind::kSlices) {
      descriptor.add_enum(schema::track::kSiblingMergeBehavior, schema::track::kNeverMerge);
    }
  });
}

}  // namespace extrae::writers::perfetto
