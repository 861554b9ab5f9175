// A trace as every exporter sees it, whatever it came from: a header, then records in order of time.
// Times are nanoseconds from the start of the trace, indexes count from 0, and text is UTF-8.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace extrae::model {

struct Node {
  std::string name;
  uint32_t cpus = 0;  // numbered through all nodes, in order
};

struct Task {
  uint32_t application = 0;
  uint32_t node = 0;
  uint32_t thread_count = 0;  // at least 1
};

// One row of the timeline.
struct Thread {
  uint32_t task = 0;
  std::string name;  // may be empty
};

// Tasks are in order of application, and threads in order of task.
struct Topology {
  std::vector<Node> nodes;
  std::vector<Task> tasks;
  std::vector<Thread> threads;
};

struct EventType {
  std::string name;
  std::map<int64_t, std::string> values;
  bool is_built_in = false;  // the tracer's own bookkeeping
};

struct Header {
  uint64_t start_wall_ns = 0;
  uint64_t duration = 0;
  Topology topology;
  std::map<uint32_t, EventType> types;  // those that have labels
};

struct Location {
  uint32_t thread = 0;
  uint32_t cpu = 0;
  bool operator==(const Location&) const = default;
};

struct Event {
  uint32_t type = 0;
  int64_t value = 0;
};

// The states of one thread never overlap.
struct State {
  Location location;
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t state = 0;
};

// It never arrives before it was sent.
struct Message {
  Location sender;
  Location receiver;
  uint64_t sent = 0;
  uint64_t received = 0;
  uint64_t size = 0;
  uint32_t tag = 0;
};

// States come at their beginning, and messages when they are sent.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void events(Location location, uint64_t time, std::span<const Event> events) = 0;
  virtual void state(const State& state) = 0;
  virtual void message(const Message& message) = 0;
};

class Trace {
 public:
  virtual ~Trace() = default;
  virtual const Header& header() const = 0;
  // May be called again, and gives the same records.
  virtual void replay(Sink& sink) = 0;
};

}  // namespace extrae::model
