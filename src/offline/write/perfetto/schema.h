// The numbers that we use from Perfetto's protobuf schema. There is a namespace for each of its messages.
#pragma once

#include <cstdint>

namespace extrae::writers::perfetto::schema {

namespace trace {
inline constexpr uint32_t kPacket = 1;
}  // namespace trace

namespace packet {
enum Field : uint32_t {
  kTimestamp = 8,
  kSequenceId = 10,
  kTrackEvent = 11,
  kInternedData = 12,
  kSequenceFlags = 13,
  kTrackDescriptor = 60,
};
enum SequenceFlag : uint32_t { kClearsInternedData = 1, kNeedsInternedData = 2 };
}  // namespace packet

namespace track {
enum Field : uint32_t {
  kUuid = 1,
  kName = 2,
  kProcess = 3,
  kThread = 4,
  kParentUuid = 5,
  kCounter = 8,
  kChildOrdering = 11,
  kSiblingOrderRank = 12,
  kDescription = 14,
  kSiblingMergeBehavior = 15,
};
inline constexpr int32_t kOrderByRank = 3;
inline constexpr int32_t kNeverMerge = 2;
}  // namespace track

namespace counter {
inline constexpr uint32_t kUnitName = 6;
}  // namespace counter

namespace process {
enum Field : uint32_t { kPid = 1, kName = 6, kLabel = 8 };
}  // namespace process

namespace thread {
enum Field : uint32_t { kPid = 1, kTid = 2, kName = 5 };
}  // namespace thread

namespace event {
enum Field : uint32_t {
  kAnnotation = 4,
  kType = 9,
  kNameId = 10,
  kTrackUuid = 11,
  kCounterValue = 30,
  kSourceLocationId = 34,
  kDoubleCounterValue = 44,
  kFlowId = 47,
  kTerminatingFlowId = 48,
};
enum Type : uint32_t { kSliceBegin = 1, kSliceEnd = 2, kInstant = 3, kCounter = 4 };
}  // namespace event

namespace annotation {
enum Field : uint32_t {
  kNameId = 1,
  kUnsignedValue = 3,
  kSignedValue = 4,
  kDoubleValue = 5,
  kStringValue = 6,
  kStringValueId = 17,
};
}  // namespace annotation

namespace interned_data {
enum Field : uint32_t { kEventName = 2, kAnnotationName = 3, kSourceLocation = 4, kAnnotationText = 29 };
}  // namespace interned_data

namespace source_location {
enum Field : uint32_t { kId = 1, kFile = 2, kLine = 4 };
}  // namespace source_location

namespace interned_name {
enum Field : uint32_t { kId = 1, kText = 2 };
}  // namespace interned_name

}  // namespace extrae::writers::perfetto::schema
