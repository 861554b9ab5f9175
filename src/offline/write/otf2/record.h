// One OTF2 event as plain data, so that it can wait in a temporary file.
#pragma once

#include <cstdint>

#include "offline/model/role.h"

namespace extrae::writers::otf2 {

enum class RecordKind : uint8_t {
  kEnter,
  kLeave,
  kMetric,
  kRealMetric,  // the value is the bits of a double
  kParameter,
  kSend,
  kReceive,
  kCollectiveBegin,
  kCollectiveEnd,  // for these two, the value is the bytes sent and the tag is an OperationCode
  kTransfer,
  kAttribute,      // of the location's next record
  kRealAttribute,  // the same, and the value is the bits of a double
  kTextAttribute,  // the same, and the value is a string
  kBytesReceived,  // of the location's next record
};

// The attributes that carry what an event's own fields cannot. Those of the keys follow.
inline constexpr uint32_t kValueAttribute = 0;
inline constexpr uint32_t kTagAttribute = 1;
inline constexpr uint32_t kUnmeasuredAttribute = 2;

enum class Unmeasured : uint8_t { kNo, kLacksAnEnd, kOpenAtEndOfTrace };

struct Record {
  uint64_t time = 0;
  int64_t value = 0;        // of a metric or attribute; a parameter's string; a message's size
  uint32_t definition = 0;  // a region, metric, parameter, communicator, window or attribute
  uint32_t peer = 0;        // a rank in the communicator
  uint32_t tag = 0;
  RecordKind kind = RecordKind::kEnter;
  model::Paradigm paradigm = model::Paradigm::kMpi;
};

}  // namespace extrae::writers::otf2
