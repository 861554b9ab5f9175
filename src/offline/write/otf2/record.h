// One OTF2 event as plain data, so that it can wait in a temporary file.
#pragma once

#include <otf2/otf2.h>

#include <cstdint>

#include "offline/model/role.h"

namespace extrae::writers::otf2 {

enum class RecordKind : uint8_t {
  // The ends of spans, in their order within an instant. A state that follows another then leaves no gap
  // between them. Those from kSend on follow the events of their instant.
  kStateBegin,
  kStateEnd,
  kReceive,
  kCollectiveEnd,  // for operations, the value is the bytes sent and the tag is an OperationCode
  kSend,
  kTransfer,
  kWholeCollective,  // one that takes no time
  kCollectiveBegin,

  kEnter,
  kLeave,
  kMetric,
  kParameter,
  kAttribute,      // of the location's next record
  kBytesReceived,  // of the location's next record
};

inline constexpr uint32_t kStateParameter = 0;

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
  OTF2_Type type = OTF2_TYPE_INT64;  // of a metric or attribute; for a double, the value is its bits
};

}  // namespace extrae::writers::otf2
