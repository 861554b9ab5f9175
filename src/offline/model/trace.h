// A trace as every exporter sees it, whatever it came from: a header, then records in order of time.
// Times are nanoseconds from the start of the trace, indexes count from 0, and text is UTF-8.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "offline/model/mpi.h"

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
};

// One row of the timeline.
struct Thread {
  uint32_t task = 0;
  std::string name;
  bool is_virtual = false;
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

struct SourceLine {
  std::string file;
  uint32_t line = 0;
};

struct EventType {
  std::string name;
  std::map<int64_t, std::string> values;
  bool is_built_in = false;         // the tracer's own bookkeeping
  bool is_stacked = false;          // a non-zero value pushes and 0 pops
  uint32_t decimals = 0;            // the values are to be divided by this power of ten
  bool is_counter = false;          // a quantity, whatever labels it has
  bool is_real = false;             // every value is the bits of a finite double; see real_value
  bool is_instant = false;          // a value is a moment, and does not last
  bool has_literal_labels = false;  // a label such as "Begin" is only a name
  bool is_copy = false;  // of another type, for a further track on a row; their values overlap freely
  std::string unit{};
  std::map<int64_t, SourceLine> sources{};  // by value
  // If not 0, its values are attributes of a slice of that type. They follow the event that begins the slice,
  // in the same record, and return to 0 where it ends.
  uint32_t describes = 0;
  uint32_t shares_track_of = 0;  // if not 0, its slices and those of that type nest
};

struct StateKind {
  std::string name;
  std::optional<uint32_t> colour;  // 0xRRGGBB
};

class Profile;

struct Header {
  uint64_t start_wall_ns = 0;  // 0 if unknown
  uint64_t duration = 0;       // no record reaches past it
  uint64_t event_count = 0;    // without the tracer's bookkeeping, where that can be told
  uint64_t message_count = 0;
  std::filesystem::path origin;  // the file, if it is another tool's trace
  Topology topology;
  std::map<uint32_t, EventType> types;  // those of which anything is known
  std::map<uint32_t, StateKind> states;
  Mpi mpi{};  // empty in another tool's trace
  // If only totals were recorded. It lives as long as the trace, which then refuses a replay.
  Profile* profile = nullptr;
};

inline constexpr uint32_t kNoCpu = UINT32_MAX;

struct Location {
  uint32_t thread = 0;
  uint32_t cpu = 0;
  bool operator==(const Location&) const = default;
};

struct Event {
  uint32_t type = 0;
  int64_t value = 0;
};

inline double real_value(int64_t value) { return std::bit_cast<double>(value); }

// In a recording of ours, the states of one thread never overlap. In another tool's trace they may.
struct State {
  Location location;
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t state = 0;
};

// In a recording of ours it never arrives before it was sent. In another tool's trace it may.
struct Message {
  Location sender;
  Location receiver;
  uint64_t sent = 0;      // when the program sent it: Paraver's logical send
  uint64_t received = 0;  // when the program had it: the physical receive
  uint64_t departed = 0;  // the physical send
  uint64_t awaited = 0;   // the logical receive
  uint64_t size = 0;
  int64_t tag = 0;
  bool is_flow = false;                     // a mere arrow within a process, with no size or tag
  uint32_t communicator = kNoCommunicator;  // among those of Header::mpi
};

// States come at their beginning, and messages at their departure.
class Sink {
 public:
  virtual ~Sink() = default;
  virtual void events(Location location, uint64_t time, std::span<const Event> events) = 0;
  virtual void state(const State& state) = 0;
  virtual void message(const Message& message) = 0;
  // These come at their end. Events say as much of them as most formats can show.
  virtual void mpi_operation(const MpiOperation& /*operation*/) {}
};

class Trace {
 public:
  virtual ~Trace() = default;
  virtual const Header& header() const = 0;
  // May be called again, and gives the same records.
  virtual void replay(Sink& sink) = 0;
};

}  // namespace extrae::model
