#include "offline/read/raw/follow/followed_thread.h"

#include <cstring>
#include <utility>

#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"

namespace extrae::raw {

using format::Tag;

namespace {

uint64_t word_at(const std::byte* place) {
  uint64_t word = 0;
  std::memcpy(&word, place, sizeof word);
  return word;
}

bool is_about_a_region(Tag tag) {
  return tag == Tag::kEnter || tag == Tag::kLeave || tag == Tag::kLeaveCall || tag == Tag::kTrackEnter ||
         tag == Tag::kTrackLeave;
}

Edge edge_of_region(const Record& record) {
  return {.callee = {0, record.operand},
          .is_enter = record.tag == Tag::kEnter || record.tag == Tag::kTrackEnter,
          .call = static_cast<uint32_t>(record.value),
          .ticks = record.ticks};
}

}  // namespace

void FollowedThread::begin_chunk(const format::ChunkHeader& header) {
  base_ticks_ = header.base_ticks;
  selected_track_ = 0;
  context_ = header.context;
  types_ = {};
}

bool FollowedThread::take(std::span<const std::byte> records, CallPairing& pairing) {
  const FollowedNames& names = pairing.names();
  const std::byte* const end = records.data() + records.size();
  uint64_t head = 0;
  for (const std::byte* next = records.data(); next != end;) {
    head = word_at(next);
    const unsigned kind = format::tag_of(head);
    const auto tag = static_cast<Tag>(kind);
    const uint32_t operand = format::operand_of(head);
    const std::byte* const body = next += format::kWordSize;
    const auto ticks = [&] { return base_ticks_ + format::offset_of(head); };
    // The two commonest kinds come first, since most of them are of no interest.
    if (kind >= format::kFirstShortEventTag) {
      if (const uint32_t type = types_[kind - format::kFirstShortEventTag]; type != 0) [[unlikely]]
        take_edge({.callee = {type, operand}, .is_enter = operand != 0, .ticks = ticks()}, pairing);
      continue;
    }
    if ((tag == Tag::kEnter || tag == Tag::kLeave) &&
        names.number_of_region(operand) == FollowedNames::kRefused)
      continue;

    const size_t size = format::record_size(head) - format::kWordSize;
    if (kind == 0 || std::cmp_greater(size, end - body)) return false;
    next += size;
    if (tag == Tag::kAdvance) {
      base_ticks_ += format::advance_of(head);
    } else if (kind >= format::kFirstPayloadTag) {
      take_record({tag, operand, ticks(), 0, {body, operand}}, pairing);
    } else if (!is_about_a_region(tag) || names.number_of_region(operand) != FollowedNames::kRefused) {
      take_record({tag, operand, ticks(), size > 0 ? word_at(body) : 0, {}}, pairing);
    }
  }
  if (static_cast<Tag>(format::tag_of(head)) != Tag::kAdvance)
    latest_ticks_ = base_ticks_ + format::offset_of(head);
  return true;
}

inline void FollowedThread::take_record(const Record& record, CallPairing& pairing) {
  switch (record.tag) {
    case Tag::kEnter:
    case Tag::kLeave:
    case Tag::kLeaveCall: take_edge(edge_of_region(record), pairing); break;
    case Tag::kEvent: {
      const uint32_t type = pairing.names().type_of_calls(record.operand);
      types_[format::type_entry(record.operand)] = type;
      if (type != 0)
        take_edge({.callee = {type, record.value}, .is_enter = record.value != 0, .ticks = record.ticks},
                  pairing);
      break;
    }
    case Tag::kSelectTrack: selected_track_ = record.value; break;
    case Tag::kTrackEnter:
    case Tag::kTrackLeave:
      pairing.take_on_track(selected_track_, edge_of_region(record), record.ticks);
      break;
    case Tag::kOnTrack:
    case Tag::kPlaced: take_for_track(record, pairing); break;
    case Tag::kResume:
    case Tag::kSuspend: context_ = format::context_after(context_, record); break;
    case Tag::kThreadEnd: stack_.clear(); break;
    case Tag::kClockAnchor:
    case Tag::kRegion:
    case Tag::kStackedType:
    case Tag::kValueLabel:
    case Tag::kFunctionAddress:
    case Tag::kModule:
    case Tag::kSizeLimit: pairing.define(record); break;
    default: break;
  }
}

void FollowedThread::take_for_track(const Record& outer, CallPairing& pairing) {
  const bool is_placed = outer.tag == Tag::kPlaced;
  std::optional<Record> inner =
      inner_record(outer, is_placed ? sizeof(format::Placed) : sizeof(format::OnTrack));
  if (!inner) return;
  const bool is_whole = is_placed && inner->tag == Tag::kSpan;
  const bool is_edge = is_about_a_region(inner->tag) &&
                       pairing.names().number_of_region(inner->operand) != FollowedNames::kRefused;
  const uint32_t type = inner->tag == Tag::kEvent ? pairing.names().type_of_calls(inner->operand) : 0;
  if (!is_whole && !is_edge && type == 0) return;

  const auto place = fields_of<format::Placed>(outer);  // both start with the track
  const FollowedClock& clock = pairing.clock();
  if (is_placed) inner->ticks = clock.ticks_at(place.clock, static_cast<uint64_t>(place.time_ns));
  if (is_whole) {
    pairing.take_whole(inner->operand, inner->ticks, clock.duration_ticks(inner->value));
  } else if (is_edge) {
    pairing.take_on_track(place.track, edge_of_region(*inner), outer.ticks);
  } else {
    const Edge edge{.callee = {type, inner->value}, .is_enter = inner->value != 0, .ticks = inner->ticks};
    pairing.take_on_track(place.track, edge, outer.ticks);
  }
}

// A virtual thread that the program resumes is a track whose id is made from its own.
void FollowedThread::take_edge(const Edge& edge, CallPairing& pairing) {
  if (context_.mount != format::Mount::kResumed) [[likely]] {
    pairing.take(stack_, edge);
    return;
  }
  // The end may be that of a region which the thread entered before. That one is then not open, nor measured.
  if (!edge.is_enter && edge.callee.type == 0)
    stack_.leave_region(static_cast<uint32_t>(edge.callee.value), edge.call, edge.ticks);
  const uint64_t track = format::hash(format::bytes_of(context_.virtual_thread)) & ~format::kFiberTrackBit;
  pairing.take_on_track(track, edge, edge.ticks);
}

}  // namespace extrae::raw
