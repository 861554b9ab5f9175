#include "offline/write/paraver/prv_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <ctime>

#include "offline/write/paraver/decimal.h"

namespace extrae::writers::paraver {
namespace {

// More than any line but an event's takes, and than each of its pairs.
constexpr size_t kLineRoom = 320;

template <typename... Numbers>
[[gnu::always_inline]] inline char* put_fields(char* out, Numbers... numbers) {
  ((*out = ':', out = put_decimal(out + 1, numbers)), ...);
  return out;
}

std::string local_date(uint64_t wall_ns) {
  const auto seconds = static_cast<time_t>(wall_ns / 1'000'000'000);
  tm date{};
  localtime_r(&seconds, &date);
  return fmt::format("{:02}/{:02}/{} at {:02}:{:02}", date.tm_mday, date.tm_mon + 1, date.tm_year + 1900,
                     date.tm_hour, date.tm_min);
}

std::string header_line(const model::Header& header) {
  const model::Topology& topology = header.topology;
  std::vector<uint32_t> cpus;
  cpus.reserve(topology.nodes.size());
  for (const model::Node& node : topology.nodes) cpus.push_back(node.cpus);
  const bool has_nodes = has_resources(topology);
  std::vector<std::vector<std::string>> tasks(topology.tasks.back().application + 1);
  for (const model::Task& task : topology.tasks) {
    tasks[task.application].push_back(fmt::format("{}:{}", task.thread_count, has_nodes ? task.node + 1 : 0));
  }
  const std::string nodes = has_nodes ? fmt::format("{}({})", cpus.size(), fmt::join(cpus, ",")) : "0";
  std::string line = fmt::format("#Paraver ({}):{}_ns:{}:{}:", local_date(header.start_wall_ns),
                                 header.duration, nodes, tasks.size());
  for (const auto& application : tasks)
    line += fmt::format("{}({}),", application.size(), fmt::join(application, ","));
  return line + fmt::format("{}\n", topology.communicators.size() + topology.intercommunicators.size());
}

class RecordWriter final : public classic::Sink {
 public:
  RecordWriter(const model::Topology& topology, io::OutputFile& file)
      : file_(file), numbers_(model::thread_numbers(topology)), locations_(numbers_.size()) {
    for (std::string& number : numbers_) std::ranges::replace(number, '.', ':');
  }

  // Values are signed here and in the .pcf, since that is how Paraver reads them.
  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    char* out = file_.reserve(kLineRoom);
    *out++ = '2';
    out = put_fields(put_location(out, location), time);
    for (const classic::Event& event : events) {
      file_.advance_to(out);
      out = put_fields(file_.reserve(kLineRoom), event.type, event.value);
    }
    *out++ = '\n';
    file_.advance_to(out);
  }

  void state(const model::State& state) override {
    char* out = file_.reserve(kLineRoom);
    *out++ = '1';
    out = put_fields(put_location(out, state.location), state.begin, state.end, state.state);
    *out++ = '\n';
    file_.advance_to(out);
  }

  void arrow(const model::Arrow& message) override {
    char* out = file_.reserve(kLineRoom);
    *out++ = '3';
    out = put_fields(put_location(out, message.sender), message.sent, message.departed);
    out = put_fields(put_location(out, message.receiver), message.awaited, message.received, message.size,
                     message.tag);
    *out++ = '\n';
    file_.advance_to(out);
  }

 private:
  // ":cpu:application:task:thread", kept for each thread because nearly every line starts with it.
  struct LocationText {
    std::array<char, 48> characters{};
    uint32_t size = 0;
    uint32_t cpu = 0;
  };

  [[gnu::noinline]] void format_location(model::Location location) {
    LocationText& text = locations_[location.thread];
    const uint32_t cpu = location.cpu == model::kNoCpu ? 0 : location.cpu + 1;
    const std::string characters = fmt::format(":{}:{}", cpu, numbers_[location.thread]);
    text.size = static_cast<uint32_t>(characters.copy(text.characters.data(), text.characters.size()));
    text.cpu = location.cpu;
  }

  char* put_location(char* out, model::Location location) {
    const LocationText& text = locations_[location.thread];
    if (text.size == 0 || text.cpu != location.cpu) [[unlikely]]
      format_location(location);
    // All of it, since a copy of fixed size needs no call.
    std::memcpy(out, text.characters.data(), text.characters.size());
    return out + text.size;
  }

  io::OutputFile& file_;
  std::vector<std::string> numbers_;  // by thread: "application:task:thread"
  std::vector<LocationText> locations_;
};

}  // namespace

void write_head(const model::Header& header, io::OutputFile& file) {
  file.write(header_line(header));
  for (const model::Communicator& group : header.topology.communicators) {
    const std::vector<uint32_t>& tasks = group.tasks_as_listed.empty() ? group.tasks : group.tasks_as_listed;
    file.write(fmt::format("c:{}:{}:{}", group.application + 1, group.id, tasks.size()));
    for (const uint32_t task : tasks) file.write(fmt::format(":{}", task + 1));
    file.write("\n");
  }
  for (const model::Intercommunicator& link : header.topology.intercommunicators) {
    file.write(fmt::format("i:{}:{}:{}:{}:{}:{}\n", link.application + 1, link.id, link.communicators[0],
                           link.leaders[0], link.communicators[1], link.leaders[1]));
  }
}

std::unique_ptr<classic::Sink> make_record_writer(const model::Topology& topology, io::OutputFile& file) {
  return std::make_unique<RecordWriter>(topology, file);
}

}  // namespace extrae::writers::paraver
