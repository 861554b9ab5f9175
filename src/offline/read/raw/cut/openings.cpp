#include "offline/read/raw/cut/openings.h"

#include <algorithm>
#include <map>
#include <optional>
#include <ranges>

#include "offline/read/raw/survey/thread_tracker.h"

namespace extrae::raw {
namespace {

using format::Tag;
using Kind = SharedTimeline::Kind;
using Records = std::vector<SavedRecord>;

void append_in_order(Records records, Records& to) {
  std::ranges::stable_sort(records, {}, &SavedRecord::order);
  std::ranges::move(records, std::back_inserter(to));
}

class Openings {
 public:
  Openings(FileScan& scan, const FileIndex& index, ChunkWriter& writer)
      : scan_(scan), index_(index), writer_(writer), from_(scan.edges.from) {}

  std::vector<StreamIndex> write() && {
    if (scan_.lost) lost_calls_ = scan_.lost->take_shared_calls();
    for (const auto& [timeline, calls] : lost_calls_) scan_.thinner.shared().try_emplace(timeline);
    for (const ScannedThread& thread : scan_.threads) {
      if (thread.start != nullptr && thread.start->context.mount == format::Mount::kResumed)
        carriers_[thread.start->context.virtual_thread] = thread.inside.id;
    }
    std::vector<uint64_t> restated_fibers;
    for (auto& [timeline, open] : scan_.thinner.shared()) {
      if (take_shared(timeline, open) && timeline.kind == Kind::kTrack)
        restated_fibers.push_back(timeline.id);
    }
    scan_.fibers.insert(scan_.fibers.end(), restated_fibers.begin(), restated_fibers.end());
    std::ranges::sort(scan_.fibers);
    append_in_order(scan_.messages.records(), unowned_);
    std::ranges::stable_sort(scan_.placed, {}, [](const SavedRecord& each) { return each.place.stream; });

    const ScannedThread* host = unowned_.empty() && scan_.placed.empty() ? nullptr : &find_host();
    std::vector<StreamIndex> streams;
    streams.reserve(scan_.threads.size());
    for (ScannedThread& thread : scan_.threads) streams.push_back(with_opening(thread, &thread == host));
    return streams;
  }

 private:
  // The first thread that lives at the start takes what belongs to none. In a merge, it comes first at that
  // time.
  ScannedThread& find_host() {
    auto host =
        std::ranges::find_if(scan_.threads, [](const ScannedThread& each) { return each.start != nullptr; });
    if (host != scan_.threads.end()) return *host;
    host = scan_.threads.begin();
    if (host == scan_.threads.end() || host->inside.id != format::kFirstThreadStream) {
      host = scan_.threads.insert(
          host, {.inside = {.id = format::kFirstThreadStream, .os_thread = index_.file.pid, .chunks = {}}});
    }
    host->start = std::make_unique<ScannedThread::Start>();
    return *host;
  }

  bool is_doubtful(const SharedTimeline& timeline, const OpenRecord& open) const {
    return scan_.lost && scan_.lost->is_doubtful(timeline, open.begin);
  }

  SavedRecord lost_enter(const LostBeginnings::Call& lost, Tag tag, Place place) const {
    return {place,
            {.tag = tag, .operand = lost.region, .ticks = ticks_of_call(lost.call, from_), .rest = {}}};
  }

  // An enter from before the complete stretch has attributes to give, but any other thread's are missing.
  void take_lost_call(const SharedTimeline& timeline, OpenRecords& open, const LostBeginnings::Call& lost,
                      Records& records) const {
    OpenRecord* known = lost.call != 0 ? open.find_call(lost.region, lost.call) : nullptr;
    if (timeline.is_span() && !open.calls().empty()) known = &open.calls().front();
    if (known != nullptr && is_doubtful(timeline, *known)) {
      std::erase_if(known->details, [&](const OpenRecord::Detail& detail) {
        return !timeline.is_span() && !detail.names_call &&
               detail.record.place.ticks > known->begin.place.ticks;
      });
      OpenRecord(*known).move_to(records);
    } else if (timeline.kind == Kind::kTrack) {
      records.push_back(lost_enter(lost, Tag::kTrackEnter, {.selected_track = timeline.id}));
    } else {
      records.push_back(lost_enter(lost, Tag::kEnter, {.context = {timeline.id, format::Mount::kResumed}}));
    }
  }

  // False if the stretch needs nothing of it. A fiber that has only levels left has most likely ended.
  bool take_shared(const SharedTimeline& timeline, OpenRecords& open) {
    Records records;
    if (const auto lost = lost_calls_.find(timeline); lost != lost_calls_.end()) {
      for (const LostBeginnings::Call& call : lost->second | std::views::reverse)
        take_lost_call(timeline, open, call, records);
    }
    Records certain;
    for (OpenRecord& call : open.calls()) {
      if (!is_doubtful(timeline, call)) call.move_to(certain);
    }
    const auto carrier =
        timeline.kind == Kind::kVirtualThread ? carriers_.find(timeline.id) : carriers_.end();
    const bool is_fiber = timeline.kind == Kind::kTrack ? (timeline.id & format::kFiberTrackBit) != 0
                                                        : timeline.kind == Kind::kVirtualThread;
    bool is_alive = !is_fiber || !records.empty() || !certain.empty() || carrier != carriers_.end() ||
                    (timeline.kind == Kind::kTrack && std::ranges::binary_search(scan_.fibers, timeline.id));
    for (auto& [key, values] : open.values()) {
      for (OpenRecord& value : values.open) {
        if (is_doubtful(timeline, value)) continue;
        value.move_to(certain);
        is_alive = is_alive || values.kind != ValueKind::kLevel;
      }
    }
    append_in_order(std::move(certain), records);
    if (!is_alive || records.empty()) return false;
    give_to_streams(timeline, std::move(records),
                    carrier != carriers_.end() ? std::optional(carrier->second) : std::nullopt);
    return true;
  }

  void give_to_streams(const SharedTimeline& timeline, Records records, std::optional<uint32_t> carrier) {
    for (SavedRecord& record : records) {
      if (timeline.kind == Kind::kChosenRow) {
        on_rows_[record.place.stream].push_back(std::move(record));
      } else if (carrier) {
        carried_[*carrier].push_back(std::move(record));
      } else {
        record.place.context.row = format::kNoRow;
        if (timeline.kind == Kind::kTrack) record.place.context = {};
        unowned_.push_back(std::move(record));
      }
    }
  }

  Records own_records(ScannedThread& thread) {
    ScannedThread::Start& start = *thread.start;
    Records records;
    for (const LostBeginnings::Call& call : start.lost.lost_calls | std::views::reverse) {
      const Place place{.context = {.row = call.row}};
      records.push_back(lost_enter(call, Tag::kEnter, place));
      const Record communicator{
          Tag::kEvent, ValueKinds::communicator_type(), from_ - 1, call.communicator, {}};
      if (call.communicator != 0) records.emplace_back(place, communicator);
    }
    const Record unknown_state{Tag::kPushState, ThreadTracker::kNoState, from_ - 1, 0, {}};
    records.insert(records.end(), start.lost.lost_states, {{.context = start.context}, unknown_state});

    Records known = std::move(on_rows_[thread.inside.id]);
    for (OpenRecord& call : start.thinned.own.calls()) call.move_to(known);
    for (auto& [key, values] : start.thinned.own.values()) {
      for (OpenRecord& value : values.open) value.move_to(known);
    }
    std::ranges::move(start.thinned.states, std::back_inserter(known));
    if (start.thinned.tracing) known.push_back(*start.thinned.tracing);
    append_in_order(std::move(known), records);
    // Virtual threads that it has worked for must not return.
    for (SavedRecord& record : records) record.place.context = {.row = record.place.context.row};
    return records;
  }

  // An enter keeps its id. Without a start to cut off, the opening is at the recording's first tick.
  void add(const Place& place, Record record) {
    if (from_ == 0) {
      record.ticks = index_.file.start.ticks;
    } else if (record.ticks >= from_ || record.ticks == 0) {
      const bool is_enter =
          track_item(place, record).value_or(TrackItem{0, record}).record.tag == Tag::kEnter;
      record.ticks = ticks_of_call(is_enter ? format::call_id(record.ticks) : 0, from_);
    }
    writer_.add(place, record);
  }

  StreamIndex with_opening(ScannedThread& thread, bool is_host) {
    if (thread.start == nullptr) return std::move(thread.inside);
    const ScannedThread::Start& start = *thread.start;
    StreamIndex stream{.id = thread.inside.id, .os_thread = thread.inside.os_thread, .chunks = {}};
    const uint64_t ticks = from_ > 0 ? from_ - 1 : index_.file.start.ticks;
    format::ChunkHeader header{};
    header.base_ticks = ticks;
    writer_.begin(stream, header);
    const bool has_ended = start.thinned.has_ended && thread.inside.chunks.empty();
    if (is_host)
      std::ranges::for_each(unowned_, [&](const SavedRecord& each) { add(each.place, each.record()); });
    for (const SavedRecord& each : has_ended ? Records() : own_records(thread))
      add(each.place, each.record());
    const Place place{.context = start.context};
    for (const SavedRecord& each : carried_[stream.id]) add(place, each.record());
    writer_.move_to(start.context, ticks);
    if (start.thinned.cpu_reading && !has_ended) add(place, start.thinned.cpu_reading->record());
    if (is_host && !scan_.placed.empty()) {
      writer_.finish();
      header.base_ticks = first_ticks(index_);
      header.context = start.context;
      writer_.begin(stream, header);
      for (SavedRecord& each : scan_.placed) {
        each.head.ticks = header.base_ticks;
        writer_.add(place, each.record());
      }
    }
    if (has_ended) add(place, {.tag = Tag::kThreadEnd, .rest = {}});
    writer_.finish();
    stream.chunks.insert(stream.chunks.end(), thread.inside.chunks.begin(), thread.inside.chunks.end());
    return stream;
  }

  FileScan& scan_;
  const FileIndex& index_;
  ChunkWriter& writer_;
  uint64_t from_;
  std::map<SharedTimeline, std::vector<LostBeginnings::Call>> lost_calls_;
  std::map<uint64_t, uint32_t> carriers_;  // the streams, by virtual thread
  // A merge gives all that is restated one time, so each timeline's records are in one stream, in their
  // order.
  Records unowned_;
  std::map<uint32_t, Records> carried_;  // by stream
  std::map<uint32_t, Records> on_rows_;
};

}  // namespace

std::vector<StreamIndex> streams_with_openings(FileScan& scan, const FileIndex& index, ChunkWriter& writer) {
  return Openings(scan, index, writer).write();
}

}  // namespace extrae::raw
