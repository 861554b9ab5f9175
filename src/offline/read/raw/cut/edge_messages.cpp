#include "offline/read/raw/cut/edge_messages.h"

#include "shared/format/chunk_builder.h"

namespace extrae::raw {

using format::Tag;

namespace {

// Before every tick at which a message was posted.
constexpr uint64_t kEarliestPosting = 1;

bool is_of_mpi(uint32_t communicator) {
  return communicator != format::kUserCommunicator && communicator != format::kFlowCommunicator;
}

bool is_of_collectives(Tag tag) { return tag == Tag::kCollective || tag == Tag::kSkippedCollectives; }

format::SkippedEnds as_skipped(const Record& record) {
  if (record.tag == Tag::kSkippedEnds) return fields_of<format::SkippedEnds>(record);
  const auto end = fields_of<format::MessageEnd>(record);
  const bool is_send = record.tag == Tag::kSend;
  const bool is_mpi = is_of_mpi(end.communicator);
  return {.partner = end.partner,
          .tag = end.tag,
          .count = is_mpi && is_send && end.size == format::kWithdrawn ? -1 : 1,
          .id = is_mpi && end.id == 0 ? record.ticks : end.id,
          .communicator = end.communicator,
          .channel = end.channel,
          .is_send = is_send ? 1U : 0U};
}

template <typename Fields>
SavedRecord record_of(Tag tag, const Fields& fields) {
  return {{}, {.tag = tag, .operand = sizeof fields, .rest = format::bytes_of(fields)}};
}

}  // namespace

bool EdgeMessages::withdraws_early_send(const Edges& edges, const Record& record) {
  if (record.tag != Tag::kSend && record.tag != Tag::kSkippedEnds) return false;
  const format::SkippedEnds ends = as_skipped(record);
  return ends.count < 0 && ends.id < edges.from;
}

void EdgeMessages::note_kept(const Record& record) {
  if (record.tag != Tag::kSend && record.tag != Tag::kReceive) return;
  const auto end = fields_of<format::MessageEnd>(record);
  if (end.communicator == format::kUserCommunicator) used_keys_.emplace(end.tag, end.id);
}

void EdgeMessages::leave_out(const Record& record, Side side) {
  if (is_of_collectives(record.tag)) {
    leave_out_collectives(record, side);
    return;
  }
  format::SkippedEnds ends = as_skipped(record);
  if (is_of_mpi(ends.communicator)) {
    // A receive that is pending all through the stretch keeps its place among those that complete in it.
    const bool may_be_pending =
        ends.is_send == 0 && ends.count == 1 && (side == Side::kAfter || record.tag == Tag::kSkippedEnds);
    const Side posted = edges_.side_of(ends.id);
    if (posted == Side::kBefore && !may_be_pending) ends.id = kEarliestPosting;
    if (posted == Side::kAfter) ends.id = edges_.until;
  } else if (ends.communicator == format::kFlowCommunicator || side == Side::kAfter) {
    return;  // a flow's id is its own
  }
  ends_[{ends.partner, ends.tag, ends.id, ends.communicator, ends.channel, ends.is_send}] += ends.count;
}

void EdgeMessages::leave_out_collectives(const Record& record, Side side) {
  if (record.tag == Tag::kCollective) {
    const auto collective = fields_of<format::Collective>(record);
    ++collectives_[{collective.communicator, collective.operation, side == Side::kAfter ? 1 : 0}];
    return;
  }
  const auto skipped = fields_of<format::SkippedCollectives>(record);
  collectives_[{skipped.communicator, skipped.operation, skipped.is_after}] += skipped.count;
}

std::vector<SavedRecord> EdgeMessages::records() const {
  std::vector<SavedRecord> records;
  for (const auto& [key, count] : ends_) {
    const auto& [partner, tag, id, communicator, channel, is_send] = key;
    if (count == 0 || (!is_of_mpi(communicator) && !used_keys_.contains({tag, id}))) continue;
    const format::SkippedEnds ends{partner, tag,    static_cast<int64_t>(count), id, communicator,
                                   channel, is_send};
    records.push_back(record_of(Tag::kSkippedEnds, ends));
  }
  for (const auto& [key, count] : collectives_) {
    const auto& [communicator, operation, is_after] = key;
    records.push_back(record_of(Tag::kSkippedCollectives,
                                format::SkippedCollectives{operation, communicator, count, is_after}));
  }
  return records;
}

}  // namespace extrae::raw
