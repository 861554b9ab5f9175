// The fixed fields of the records that have a payload and that this release understands. Texts follow the
// fields, separated by NUL. schema.cpp describes every kind, and checks these structs against itself.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::format {

inline constexpr uint32_t kOwnTask = UINT32_MAX;
inline constexpr uint32_t kAnyTask = UINT32_MAX - 1;
inline constexpr uint32_t kUserCommunicator = 0;
// Arrows within a process, whose ids the runtime hands out.
inline constexpr uint32_t kFlowCommunicator = UINT32_MAX;
// Set in the id of a track that is known by a number rather than by a name.
inline constexpr uint64_t kFiberTrackBit = uint64_t{1} << 63;

struct MessageEnd {
  uint32_t partner;  // rank in the communicator; for kUserCommunicator a task id, kOwnTask or kAnyTask
  uint32_t tag;
  uint64_t size;
  uint64_t id;
  uint32_t communicator;
  uint32_t channel;  // 0, or which pair of MPI's partitioned requests carries the message
};
// Its first word.
constexpr uint64_t route_of(const MessageEnd& end) { return end.partner | uint64_t{end.tag} << 32; }

// As the size of a send in an MPI communicator: the send that was posted at `id` did not happen.
inline constexpr uint64_t kWithdrawn = UINT64_MAX;
// A receive in an MPI communicator has these, and kAnyTask as its partner, for what MPI did not tell.
inline constexpr uint64_t kUnknownSize = UINT64_MAX;
inline constexpr uint32_t kAnyTag = UINT32_MAX;

// Ends of MPI messages that were posted at the tick `id`, and not recorded.
struct SkippedEnds {
  uint32_t partner;
  uint32_t tag;
  int64_t count;  // negative to take back sends that did not happen
  uint64_t id;
  uint32_t communicator;
  uint32_t channel;
  uint32_t is_send;
  uint32_t reserved = 0;
};

inline constexpr uint64_t kWorldId = 1;
// In a list of tasks, it is followed by the first task, the count and the stride of a run of them.
inline constexpr uint32_t kTaskRun = UINT32_MAX;
// A member from another MPI_COMM_WORLD.
inline constexpr uint32_t kForeignTask = UINT32_MAX - 2;

struct Communicator {  // followed by tasks, in order of rank
  uint64_t global_id;
  uint32_t communicator;
  uint32_t local_size;  // 0 in a record that continues the list of the one before
};

struct Key {  // followed by its name in a definition, and by the text in an attribute
  uint32_t key;
};

struct OfCall {  // followed by the record of an attribute
  uint32_t region;
  uint32_t call;
};

struct Collective {
  uint32_t operation;
  uint32_t communicator;
  uint32_t root;  // all ones if there is none
  uint32_t group_size;
  uint64_t block_size;
  uint64_t sent;
  uint64_t received;
};

// Those that a cut has left out, before its stretch or after it.
struct SkippedCollectives {
  uint32_t operation;
  uint32_t communicator;
  uint64_t count;
  uint32_t is_after;
  uint32_t reserved = 0;
};

struct Transfer {
  uint32_t operation;
  uint32_t communicator;
  uint32_t target;
  uint32_t window;
  uint64_t sent;
  uint64_t received;
};

struct ClockOffset {
  int64_t offset_ns;
  uint64_t error_ns;
  uint32_t reference_task;
  uint32_t padding = 0;  // not a field, and may be left out
};

struct ThreadCpuClock {
  uint64_t cpu_ns;
  uint32_t stream;
  uint32_t reserved = 0;
};

struct TypeLabel {  // text: the name
  uint32_t type;
};

struct ValueLabel {  // text: the label
  uint64_t value;
  uint32_t type;
  uint32_t reserved;
};

struct LocationTypes {  // texts: the two types' names
  uint32_t function_type;
  uint32_t line_type;
};

struct FunctionAddress {  // texts: function, file
  uint64_t address;
  uint32_t line;
  uint32_t reserved;
};

struct Region {  // texts: name, file, group
  uint32_t region;
  uint32_t line;
  uint32_t type;  // with `value`, its numbers in Paraver; 0 to have them chosen
  uint32_t role;  // the Paraver state of a thread that is in it; 0 leaves the state as it is
  int64_t value;
};

struct Text {  // text: the mark
  uint32_t type;
};

struct CallStack {  // followed by addresses, innermost first; 0 stands for a level that is left out
  uint32_t type;    // with the level added, the event type of its function
  uint32_t first_level;
};

struct Metric {  // text: the unit
  uint32_t type;
  uint32_t kind;  // 0 for a level, 1 for a running total
};

struct Track {  // text: the name
  uint64_t track;
  uint64_t reserved;
};

// These two are followed by a whole record, whose own time offset is 0.
struct OnTrack {
  uint64_t track;
};

enum class PlacedClock : uint32_t { kMonotonic = 0, kWall = 1 };

struct Placed {
  uint64_t track;
  int64_t time_ns;
  PlacedClock clock;
  uint32_t reserved;
};

// Of a stream (kThreadName) or of a row of the task (kRowName).
struct Name {  // text: the name
  uint32_t index;
};

// The keys of `property` records that describe where a process ran: one of these, then a name.
inline constexpr std::string_view kNodeProperty = "node.";
inline constexpr std::string_view kTaskProperty = "task.";

}  // namespace extrae::format
