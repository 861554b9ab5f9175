#include "offline/write/otf2/event_files.h"

#include <algorithm>
#include <bit>

#include "offline/write/otf2/calls.h"

namespace extrae::writers::otf2 {
namespace {

constexpr size_t kMostOpenFiles = 4;
constexpr size_t kSortMemory = size_t{4} * 1024 * 1024;

OTF2_ErrorCode write_collective_begin(OTF2_EvtWriter* writer, const Record& record) {
  return record.paradigm == model::Paradigm::kMpi
             ? OTF2_EvtWriter_MpiCollectiveBegin(writer, nullptr, record.time)
             : OTF2_EvtWriter_RmaCollectiveBegin(writer, nullptr, record.time);
}

}  // namespace

EventFiles::EventFiles(Archive& archive, const Share& share, std::span<const uint64_t> activity)
    : archive_(archive),
      share_(share),
      writers_(activity.size()),
      waiting_(kSortMemory),
      attributes_(archive.checked(OTF2_AttributeList_New()), OTF2_AttributeList_Delete) {
  for (uint32_t location = 0; location < activity.size(); ++location) {
    if (share.has(location) && (location < share.thread_count() || activity[location] > 0))
      own_.push_back(location);
  }
  std::vector<uint32_t> busiest(std::min(own_.size(), kMostOpenFiles));
  std::ranges::partial_sort_copy(
      own_, busiest, [&](uint32_t left, uint32_t right) { return activity[left] > activity[right]; });
  for (const uint32_t location : busiest) writers_[location] = archive_.open_location(location);
}

std::vector<uint64_t> EventFiles::finish() {
  std::vector<uint64_t> counts(writers_.size());
  for (uint32_t location = 0; location < writers_.size(); ++location) {
    if (writers_[location] != nullptr) counts[location] = archive_.close_location(writers_[location]);
  }
  waiting_.finish();
  io::SpillSorter<Waiting>::Reader reader(waiting_);
  for (const uint32_t location : own_) {
    if (writers_[location] != nullptr) continue;
    OTF2_EvtWriter* writer = archive_.open_location(location);
    for (; reader.peek() != nullptr && reader.peek()->location == location; reader.pop()) {
      archive_.check(write(writer, reader.peek()->record));
    }
    counts[location] = archive_.close_location(writer);
  }
  return share_.complete(std::move(counts));
}

OTF2_ErrorCode EventFiles::write_collective_end(OTF2_EvtWriter* writer, const Record& record) {
  const auto sent = static_cast<uint64_t>(record.value);
  const auto code = std::bit_cast<OperationCode>(record.tag);
  if (record.paradigm == model::Paradigm::kMpi) {
    return OTF2_EvtWriter_MpiCollectiveEnd(writer, attributes_.get(), record.time, code.operation,
                                           record.definition, record.peer, sent, bytes_received_);
  }
  return OTF2_EvtWriter_RmaCollectiveEnd(writer, attributes_.get(), record.time, code.operation,
                                         code.sync_level, record.definition, record.peer, sent,
                                         bytes_received_);
}

// Of two with one key, the later stands.
OTF2_ErrorCode EventFiles::add_attribute(const Record& record) {
  constexpr uint32_t kMostAttributes = 1024;  // the library's limit
  OTF2_AttributeList* list = attributes_.get();
  if (OTF2_AttributeList_TestAttributeByID(list, record.definition))
    archive_.check(OTF2_AttributeList_RemoveAttribute(list, record.definition));
  if (OTF2_AttributeList_GetNumberOfElements(list) == kMostAttributes) return OTF2_SUCCESS;
  OTF2_AttributeValue value{.int64 = record.value};
  if (record.type == OTF2_TYPE_STRING) value.stringRef = static_cast<OTF2_StringRef>(record.value);
  return OTF2_AttributeList_AddAttribute(list, record.definition, record.type, value);
}

OTF2_ErrorCode EventFiles::write_transfer(OTF2_EvtWriter* writer, const Record& record) {
  const auto sent = static_cast<uint64_t>(record.value);
  uint64_t id = 0;  // it need only differ within the location
  archive_.check(OTF2_EvtWriter_GetNumberOfEvents(writer, &id));
  const auto code = std::bit_cast<OperationCode>(record.tag);
  if (code.is_atomic) {
    return OTF2_EvtWriter_RmaAtomic(writer, nullptr, record.time, record.definition, record.peer,
                                    code.operation, sent, bytes_received_, id);
  }
  if (code.is_get || bytes_received_ > 0)
    return OTF2_EvtWriter_RmaGet(writer, nullptr, record.time, record.definition, record.peer,
                                 bytes_received_, id);
  return OTF2_EvtWriter_RmaPut(writer, nullptr, record.time, record.definition, record.peer, sent, id);
}

// The library empties the list of attributes as it writes an event.
OTF2_ErrorCode EventFiles::write(OTF2_EvtWriter* writer, const Record& record) {
  OTF2_AttributeList* attributes = attributes_.get();
  const auto size = static_cast<uint64_t>(record.value);
  switch (record.kind) {
    case RecordKind::kEnter: return OTF2_EvtWriter_Enter(writer, attributes, record.time, record.definition);
    case RecordKind::kLeave: return OTF2_EvtWriter_Leave(writer, attributes, record.time, record.definition);
    case RecordKind::kMetric: {
      const OTF2_MetricValue value{.signed_int = record.value};
      return OTF2_EvtWriter_Metric(writer, attributes, record.time, record.definition, 1, &record.type,
                                   &value);
    }
    case RecordKind::kStateBegin:
    case RecordKind::kStateEnd:
    case RecordKind::kParameter:
      return OTF2_EvtWriter_ParameterString(writer, attributes, record.time, record.definition,
                                            static_cast<OTF2_StringRef>(record.value));
    case RecordKind::kSend:
      return OTF2_EvtWriter_MpiSend(writer, attributes, record.time, record.peer, record.definition,
                                    record.tag, size);
    case RecordKind::kReceive:
      return OTF2_EvtWriter_MpiRecv(writer, attributes, record.time, record.peer, record.definition,
                                    record.tag, size);
    case RecordKind::kCollectiveBegin: return write_collective_begin(writer, record);
    case RecordKind::kWholeCollective:
      archive_.check(write_collective_begin(writer, record));
      [[fallthrough]];
    case RecordKind::kCollectiveEnd: return write_collective_end(writer, record);
    case RecordKind::kTransfer: return write_transfer(writer, record);
    case RecordKind::kAttribute: return add_attribute(record);
    case RecordKind::kBytesReceived: bytes_received_ = size; break;
  }
  return OTF2_SUCCESS;
}

}  // namespace extrae::writers::otf2
