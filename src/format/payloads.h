// The fixed fields of the records that have a payload and that this release understands. Texts follow the
// fields, separated by NUL. schema.cpp describes every kind, and checks these structs against itself.
#pragma once

#include <cstdint>

namespace extrae::format {

inline constexpr uint32_t kOwnTask = UINT32_MAX;
inline constexpr uint32_t kUserCommunicator = 0;

struct MessageEnd {
  uint32_t partner;  // rank in the communicator; for kUserCommunicator a task id, or kOwnTask
  uint32_t tag;
  uint64_t size;
  uint64_t id;
  uint32_t communicator;
  uint32_t lead_ticks;  // how long before this record the operation was posted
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
  uint32_t role;
  int64_t value;
};

// Of a stream (kThreadName) or of a row of the task (kRowName).
struct Name {  // text: the name
  uint32_t index;
};

}  // namespace extrae::format
