// Who ran where. Indexes count from 0.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace extrae::model {

// Facts by name, such as "sockets" or "binding". docs/platforms.md lists them.
using Properties = std::map<std::string, std::string>;

struct Node {
  std::string name;   // like every name, it may be empty
  uint32_t cpus = 0;  // numbered through all nodes, in order
  Properties properties{};
};

struct Task {
  uint32_t application = 0;
  uint32_t node = 0;
  uint32_t thread_count = 0;  // at least 1
  uint32_t pid = 0;           // 0 if unknown; not unique among hosts
  std::string name{};
  Properties properties{};
  uint32_t parent_pid = 0;
};

// One row of the timeline.
struct Thread {
  uint32_t task = 0;
  std::string name;
  bool is_virtual = false;
  uint32_t count = 1;        // of the threads or tracks that share it; 0 if a profile has not counted them
  bool holds_spans = false;  // and so stands for no thread
};

struct Communicator {
  uint32_t application = 0;
  uint64_t id = 0;
  std::vector<uint32_t> tasks;  // within the application, in order of rank
  // Empty unless the input also lists tasks that the application lacks, as a trace cut from a larger one
  // does.
  std::vector<uint32_t> tasks_as_listed{};
};

// Joins two communicators. The numbers are kept as the input gives them, and may name nothing.
struct Intercommunicator {
  uint32_t application = 0;
  uint64_t id = 0;
  std::array<int64_t, 2> communicators{};
  std::array<int64_t, 2> leaders{};
};

// There is at least one node and one task. Tasks are in order of application, and threads in order of task.
struct Topology {
  std::vector<Node> nodes;
  std::vector<Task> tasks;
  std::vector<Thread> threads;
  std::vector<Communicator> communicators;
  std::vector<Intercommunicator> intercommunicators{};
  // What a Paraver trace calls its rows at the levels other than THREAD and NODE, such as "CPU" and "APPL".
  std::map<std::string, std::vector<std::string>> other_row_names{};
};

// As users see them, from 1: "1.2" is an application and a task in it, and "1.2.1" has a thread of that too.
std::vector<std::string> task_numbers(const Topology& topology);
std::vector<std::string> thread_numbers(const Topology& topology);

// With all those that share a row, and without the spans.
uint64_t count_threads(const Topology& topology);

// By task, with the number of all threads at the end.
std::vector<uint32_t> first_threads(const Topology& topology);

}  // namespace extrae::model
