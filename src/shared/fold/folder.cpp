#include "shared/fold/folder.h"

#include <utility>

#include "shared/fold/cpu_time.h"
#include "shared/format/attributes.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"

namespace extrae::fold {

using format::Fault;
using format::Record;
using format::RowKind;
using format::Tag;
using format::TimelineKind;

namespace {

constexpr size_t kBytesForEachTotal = 288 + 24 * Buckets::kForEachTotal;
constexpr size_t kFixedBytes = size_t{128} * 1024;

bool is_resumed(const format::ThreadContext& context) { return context.mount == format::Mount::kResumed; }
bool is_attribute(Tag tag) {
  return tag == Tag::kSmallAttribute || tag == Tag::kIntegerAttribute || tag == Tag::kRealAttribute ||
         tag == Tag::kTextAttribute || tag == Tag::kOfCall || tag == Tag::kOfMark;
}
bool is_threads(const Timeline& timeline) { return timeline.open.kind <= TimelineKind::kChosenRow; }
bool is_span(const Timeline& timeline) {
  return timeline.open.kind == TimelineKind::kTrack && format::is_span(timeline.open.id);
}

// The caller's own times have nothing to do with ticks.
uint64_t end_of(const Timeline& timeline, uint64_t ticks) {
  const uint64_t since = timeline.open.since;
  const uint64_t side = timeline.tops[1] != nullptr ? timeline.tops[1]->open.begin : 0;
  return std::max({since, side, timeline.open.kind == TimelineKind::kPlacedTrack ? 0 : ticks});
}

}  // namespace

Folder::Folder(uint32_t capacity, const Meanings& meanings)
    : arena_(capacity * kBytesForEachTotal + kFixedBytes),
      meanings_(meanings),
      table_(arena_, capacity),
      timelines_(arena_, capacity),
      values_(arena_, capacity, table_, timelines_, meanings),
      states_(arena_, table_, standing_),
      calls_(table_) {}

uint32_t Folder::row_for(RowKind kind, uint64_t id, uint32_t detail) {
  return table_.index_of({TotalKind::kRow, 0, static_cast<uint32_t>(kind), detail, id});
}

// Finds the timeline and the row for the thread's context.
void Folder::settle() {
  const format::ThreadContext& context = standing_.context;
  const bool is_chosen = context.row != format::kNoRow;
  const uint32_t id = is_chosen ? context.row : 0;
  if (timeline_ != nullptr) timelines_.release_if_empty(*timeline_);
  timeline_ = &timelines_.timeline_for(is_chosen ? TimelineKind::kChosenRow : TimelineKind::kThread, id);
  timeline_->open.row = row_for(is_chosen ? RowKind::kChosen : RowKind::kThread, id);
  row_ = is_resumed(context) ? row_for(RowKind::kVirtualThreads, 0) : timeline_->open.row;
  for (const uint32_t row : {timeline_->open.row, row_})
    table_[row].min = std::min(table_[row].min, standing_.now);
}

void Folder::move(const format::ThreadContext& context) {
  states_.pass_time(row_, pauses_);
  if (timeline_ != nullptr && context.row != standing_.context.row)
    forget_cpu_clock(table_, timeline_->open.row);
  standing_.is_present = 1;
  standing_.context = context;
  settle();
}

void Folder::enter_chunk(const format::ChunkHeader& chunk, uint64_t start_ticks,
                         const format::PauseClock& pauses) {
  if (chunk.stream == format::kFirstThreadStream && chunk.sequence == 0 && !is_present()) {
    standing_.now = start_ticks;
    pauses_ = {};
    move({});
  }
  values_.forget_uses();
  pauses_ = pauses;
  if (chunk.lost != 0) close_regions(standing_.now);
  standing_.now = std::max(standing_.now, chunk.base_ticks);
  move(chunk.context);
  if (chunk.lost == 0) return;
  values_.event(*timeline_, standing_.now,
                follows_overwritten(chunk) ? format::kOverwrittenRecordsType : format::kLostRecordsType,
                records_missing_before(chunk));
}

void Folder::leave_process() {
  close_regions(standing_.now);
  states_.pass_time(row_, pauses_);
  standing_.is_present = 0;
}

// Efficiency needs the time that the thread had been running by then.
void Folder::note_mpi_moment(format::MpiMoment moment) {
  Total& total = table_.of({TotalKind::kMpiLife, row_, static_cast<uint32_t>(moment)});
  if (total.count++ > 0) return;
  states_.pass_time(row_, pauses_);
  total.sum = table_.of({TotalKind::kState, row_, format::kRunningState}).sum;
  total.min = total.max = standing_.now;
}

// What a region means for the thread, on whichever timeline it is.
void Folder::follow_region(uint32_t region, const RegionMeaning& meaning, bool is_entered) {
  if (meaning.state != 0) {
    states_.pass_time(row_, pauses_);
    is_entered ? states_.hold({meaning.state, region}) : states_.release(region);
  }
  if (!is_communication_type(meaning.type)) return;
  calls_.event(row_, standing_.now, meaning.type, is_entered ? meaning.value : 0);
  constexpr uint64_t kInit = 31;
  constexpr uint64_t kFinalize = 32;
  if (meaning.type != format::kUpcCallType && meaning.value == (is_entered ? kFinalize : kInit))
    note_mpi_moment(is_entered ? format::MpiMoment::kFinalizing : format::MpiMoment::kInitialized);
}

inline void Folder::close_region(Timeline& timeline, Frame& frame, uint64_t time, bool is_measured) {
  const uint32_t region = frame.open.region;
  values_.close(timeline, frame, time, is_measured);
  if (!is_threads(timeline)) return;
  const RegionMeaning meaning = meanings_.region(region);
  if (!is_measured) calls_.forget_operation(meaning.type);
  if (meaning.state != 0 || is_communication_type(meaning.type)) follow_region(region, meaning, false);
}

// If a call of the region was ended before its time, this is that call's leave.
[[gnu::cold]] void Folder::count_stray_leave(const Timeline& timeline, uint32_t region) {
  // A span may have begun before a fork or in an earlier session, or be ended twice.
  if (is_span(timeline)) return;
  table_.count(Fault::kStrayLeave);
  const RegionMeaning meaning = meanings_.region(region);
  const uint32_t value = table_.find({TotalKind::kValue, timeline.open.row, meaning.type, 0, meaning.value});
  if (value != 0 && table_.find({TotalKind::kUnmeasured, value}) != 0)
    ++table_.of({TotalKind::kOverlap, value}).count;
}

// The same repairs as in a merge. A thread may have left the row on which it entered the region.
void Folder::leave(Timeline& timeline, uint64_t time, uint32_t region, uint32_t call) {
  if (timeline.open.left_out > 0) [[unlikely]] {
    --timeline.open.left_out;
    if (is_threads(timeline)) follow_region(region, meanings_.region(region), false);
    return;
  }
  Timeline* owner = &timeline;
  Frame* frame = Values::find_region(timeline, region);
  for (Timeline* other = timelines_.begin();
       frame == nullptr && is_threads(timeline) && other != timelines_.end(); ++other) {
    owner = other;
    frame = Values::find_region(*other, region);
  }
  if (frame == nullptr) {
    count_stray_leave(timeline, region);
    return;
  }
  for (Frame* inner = owner->tops[0]; inner != frame;) {
    Frame& next = *std::exchange(inner, inner->below);
    if (next.open.region == 0) continue;
    table_.count(Fault::kClosedByOuter);
    close_region(*owner, next, time, false);
  }
  const bool is_own = call == 0 || call == frame->open.call;
  if (!is_own) [[unlikely]] {
    ++table_.of({TotalKind::kOverlap, frame->placement.value}).count;
  }
  close_region(*owner, *frame, time, is_own);
}

void Folder::close_regions(uint64_t ticks) {
  for (Timeline& timeline : timelines_) {
    for (Frame* inner = timeline.tops[0]; inner != nullptr;) {
      Frame& frame = *std::exchange(inner, inner->below);
      if (frame.open.region == 0) continue;
      table_.count(Fault::kOpenAtEnd);
      close_region(timeline, frame, end_of(timeline, ticks), false);
    }
  }
}

[[gnu::always_inline]] inline void Folder::fold_event(Timeline& timeline, uint64_t time,
                                                      const Record& record) {
  const bool has_line = record.operand == format::kFunctionWithLineType;
  table_[timeline.open.row].count += has_line ? 2 : 1;
  values_.event(timeline, time, has_line ? format::kUserFunctionType : record.operand, record.value,
                has_line ? format::kWithLine : 0);
}

// Region 0 marks the values that are no regions, so it is taken for one that is not defined.
void Folder::fold_on(Timeline& timeline, uint64_t time, const Record& record) {
  const uint32_t region = record.operand != 0 ? record.operand : UINT32_MAX;
  switch (record.tag) {
    case Tag::kEvent: fold_event(timeline, time, record); break;
    case Tag::kEnter: {
      ++table_[timeline.open.row].count;
      const RegionMeaning meaning = meanings_.region(record.operand);
      // Work for a span is no region of the tables, and only its attribute would say which span it is for.
      if (meaning.type == format::kSpanWorkType) break;
      values_.enter(timeline, time, region, meaning, format::call_id(record.ticks));
      if ((meaning.state != 0 || is_communication_type(meaning.type)) && is_threads(timeline))
        follow_region(region, meaning, true);
      break;
    }
    case Tag::kLeave:
    case Tag::kLeaveCall:
      ++table_[timeline.open.row].count;
      if (record.tag == Tag::kLeaveCall && meanings_.region(region).type == format::kSpanWorkType) break;
      leave(timeline, time, region, record.tag == Tag::kLeaveCall ? static_cast<uint32_t>(record.value) : 0);
      break;
    case Tag::kRealEvent:
    case Tag::kText: values_.add_rarer(timeline.open.row, record); break;
    case Tag::kSend:
    case Tag::kReceive: break;
    default:
      if (!is_attribute(record.tag)) table_.count(Fault::kUnknown);
  }
}

void Folder::fold_other(const Record& record) {
  const uint64_t now = standing_.now;
  const bool is_flush = record.operand == static_cast<uint32_t>(format::Overhead::kFlush);
  switch (record.tag) {
    case Tag::kThreadEnd: leave_process(); break;
    case Tag::kSkippedEnds:
    case Tag::kSelectTrack: break;
    case Tag::kTrackEnter:
    case Tag::kTrackLeave:
      has_seen_shared_ = true;
      ++table_[row_].first;
      break;
    case Tag::kCpuClock: fold_cpu_clock(table_, *timeline_, now, record); break;
    case Tag::kSelectRow:
    case Tag::kResume:
    case Tag::kSuspend: move(format::context_after(standing_.context, record)); break;
    case Tag::kTracing: values_.event(*timeline_, now, format::kTracingType, record.operand); break;
    case Tag::kOverheadBegin:
    case Tag::kOverheadEnd: {
      const bool begins = record.tag == Tag::kOverheadBegin;
      values_.event(*timeline_, now, is_flush ? format::kFlushType : format::kTraceStartType, begins ? 1 : 0);
      states_.pass_time(row_, pauses_);
      begins ? states_.hold({is_flush ? format::kIoState : format::kOthersState, 0}) : states_.release(0);
      break;
    }
    case Tag::kPushState:
    case Tag::kPopState:
      states_.pass_time(row_, pauses_);
      record.tag == Tag::kPushState ? states_.hold({record.operand, 0}) : states_.release(0);
      ++table_[row_].first;
      break;
    case Tag::kCallStack: values_.add_rarer(row_, record); [[fallthrough]];
    case Tag::kSend:
    case Tag::kReceive:
    case Tag::kCollective:
    case Tag::kTransfer:
      calls_.add(row_, record);
      ++table_[row_].first;
      break;
    case Tag::kOnTrack:
    case Tag::kPlaced: {
      has_seen_shared_ = true;
      ++table_[row_].first;
      const auto inner =
          inner_record(record, record.tag == Tag::kPlaced ? sizeof(format::Placed) : sizeof(format::OnTrack));
      if (inner && (inner->tag == Tag::kSend || inner->tag == Tag::kReceive)) calls_.add(row_, *inner, true);
      break;
    }
    default:
      if (!is_shared(standing_.context, record.tag)) {
        fold_on(*timeline_, now, record);
        return;
      }
      has_seen_shared_ = true;
      if (is_of_region(record.tag))
        follow_region(record.operand, meanings_.region(record.operand), record.tag == Tag::kEnter);
  }
}

[[gnu::always_inline]] inline void Folder::fold_own(const Record& record) {
  standing_.now = std::max(standing_.now, record.ticks);
  // Its destructors may record after its end.
  if (!is_present()) [[unlikely]] {
    move(standing_.context);
  }
  const bool is_own = !is_resumed(standing_.context);
  if (record.tag == Tag::kEvent) {
    if (Calls::may_concern(record.operand)) calls_.event(row_, standing_.now, record.operand, record.value);
    if (is_own) {
      fold_event(*timeline_, standing_.now, record);
      return;
    }
  }
  if (is_own && (record.tag == Tag::kEnter || record.tag == Tag::kLeave)) {
    fold_on(*timeline_, standing_.now, record);
    return;
  }
  fold_other(record);
}

void Folder::fold(const Record& record, const format::PauseClock& pauses) {
  pauses_ = pauses;
  fold_own(record);
}

bool Folder::fold(Decoder& decoder, const format::PauseClock& pauses) {
  pauses_ = pauses;
  has_seen_shared_ = false;
  if (decoder.has_more()) values_.forget_uses();
  for (Record record; decoder.next(record);) fold_own(record);
  return has_seen_shared_;
}

Timeline& Folder::shared_timeline(TimelineKind kind, uint64_t id) {
  Timeline& timeline = timelines_.timeline_for(kind, id);
  if (timeline.open.row != 0) return timeline;
  const uint32_t unit =
      kind == TimelineKind::kPlacedTrack || kind == TimelineKind::kSpan ? format::kInNanoseconds : 0;
  if (kind != TimelineKind::kVirtualThread && (id & format::kFiberTrackBit) == 0) {
    const TotalKey own{TotalKind::kRow, 0, static_cast<uint32_t>(RowKind::kTrack), unit, id};
    timeline.open.row = table_.find(own);
    if (timeline.open.row == 0 && track_rows_ < kMostTrackRows) {
      timeline.open.row = table_.try_index(own);
      ++track_rows_;
    }
  }
  if (timeline.open.row == 0)
    timeline.open.row = row_for(is_span(timeline) ? RowKind::kSpans : RowKind::kVirtualThreads, 0, unit);
  return timeline;
}

// Without a sort there is no telling which spans lie inside others, so each is a call of its own.
void Folder::fold_for_track(const Record& outer) {
  const bool is_placed = outer.tag == Tag::kPlaced;
  const auto inner = inner_record(outer, is_placed ? sizeof(format::Placed) : sizeof(format::OnTrack));
  if (!inner || (inner->tag == Tag::kSpan && !is_placed)) {
    table_.count(Fault::kUnknown);
    return;
  }
  if (is_attribute(inner->tag)) return;
  const uint64_t track = format::fields_of<format::OnTrack>(outer).track;
  if (inner->tag == Tag::kSpan) {
    Timeline& timeline = shared_timeline(TimelineKind::kSpan, track);
    fold_on(timeline, 0, {.tag = Tag::kEnter, .operand = inner->operand, .rest = {}});
    fold_on(timeline, inner->value, {.tag = Tag::kLeave, .operand = inner->operand, .rest = {}});
    timelines_.release_if_empty(timeline);
    return;
  }
  Timeline& timeline = shared_timeline(is_placed ? TimelineKind::kPlacedTrack : TimelineKind::kTrack, track);
  // The flipped sign keeps negative times in order.
  const uint64_t time = is_placed ? static_cast<uint64_t>(format::fields_of<format::Placed>(outer).time_ns) ^
                                        uint64_t { 1 } << 63
                                  : outer.ticks;
  if (is_placed && time < end_of(timeline, 0)) table_.count(Fault::kOutOfOrder);
  fold_on(timeline, std::max(time, end_of(timeline, 0)), *inner);
  timelines_.release_if_empty(timeline);
}

void Folder::fold_shared(const format::ThreadContext& context, const Record& record,
                         uint64_t selected_track) {
  if (record.tag == Tag::kOnTrack || record.tag == Tag::kPlaced) {
    fold_for_track(record);
    return;
  }
  const bool is_on_track = is_of_selected_track(record.tag);
  Timeline& timeline = is_on_track ? shared_timeline(TimelineKind::kTrack, selected_track)
                                   : shared_timeline(TimelineKind::kVirtualThread, context.virtual_thread);
  Record plain = record;
  if (is_on_track) plain.tag = record.tag == Tag::kTrackEnter ? Tag::kEnter : Tag::kLeaveCall;
  fold_on(timeline, end_of(timeline, record.ticks), plain);
  timelines_.release_if_empty(timeline);
}

void Folder::finish(uint64_t process_end, uint64_t run_end, const format::PauseClock& pauses) {
  pauses_ = pauses;
  if (is_present()) {
    standing_.now = std::max(standing_.now, process_end);
    leave_process();
  }
  close_regions(process_end);
  run_end = std::max(run_end, standing_.now);
  calls_.end_all(row_, run_end);
  for (Timeline& timeline : timelines_) {
    const uint64_t end = end_of(timeline, run_end);
    for (Frame* const& top : timeline.tops) {
      while (top != nullptr) values_.close(timeline, *top, end, false);
    }
  }
}

void Folder::absorb(Folder& ended_thread) {
  ended_thread.finish(ended_thread.now(), ended_thread.now(), ended_thread.pauses_);
  table_.absorb(ended_thread.table_);
}

}  // namespace extrae::fold
