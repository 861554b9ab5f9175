// Folds records into a table of totals. The traced process and the merger run this same code, the merger on
// what the process had not folded yet. It takes no lock and no memory beyond what it starts with, and the
// caller serialises all calls.
//
// A folder is either one thread's or the process's. The process's gets the records of tracks and virtual
// threads, from all streams in order of time; a thread's keeps only their traffic and states.
#pragma once

#include <cstdint>

#include "shared/fold/calls.h"
#include "shared/fold/decoder.h"
#include "shared/fold/record_sink.h"
#include "shared/fold/states.h"
#include "shared/fold/table.h"
#include "shared/fold/timelines.h"
#include "shared/fold/values.h"
#include "shared/format/decoded.h"

namespace extrae::fold {

constexpr bool is_of_region(format::Tag tag) {
  return tag == format::Tag::kEnter || tag == format::Tag::kLeave || tag == format::Tag::kLeaveCall;
}

constexpr bool is_of_selected_track(format::Tag tag) {
  return tag == format::Tag::kTrackEnter || tag == format::Tag::kTrackLeave;
}

// Whether the process's folder needs a record, given its thread's context.
constexpr bool is_shared(const format::ThreadContext& context, format::Tag tag) {
  using enum format::Tag;
  if (tag == kOnTrack || tag == kPlaced || is_of_selected_track(tag)) return true;
  return context.mount == format::Mount::kResumed &&
         (tag == kEvent || is_of_region(tag) || tag == kRealEvent || tag == kText);
}

class Folder {
 public:
  // Named tracks after so many share the row of virtual threads.
  static constexpr uint32_t kMostTrackRows = 1024;

  // `meanings` must outlive it. Use it only if it has memory.
  Folder(uint32_t capacity, const Meanings& meanings);
  bool has_memory() const { return arena_.has_memory(); }

  // For a thread's folder. The thread begins with its first chunk, or the first thread with the process.
  void enter_chunk(const format::ChunkHeader& chunk, uint64_t start_ticks, const format::PauseClock& pauses);
  void fold(const format::Record& record, const format::PauseClock& pauses);
  // All that the decoder has. True if any of it is shared.
  bool fold(Decoder& decoder, const format::PauseClock& pauses);

  // For the process's folder.
  void begin_shared() { values_.forget_uses(); }
  // `selected_track` is that of the last `select_track` in the record's stream.
  void fold_shared(const format::ThreadContext& context, const format::Record& record,
                   uint64_t selected_track = 0);
  // Leaves the thread's folder unusable.
  void absorb(Folder& ended_thread);

  // Ends regions and states with the process, and other values with the whole run.
  void finish(uint64_t process_end, uint64_t run_end, const format::PauseClock& pauses);

  uint64_t now() const { return standing_.now; }
  bool is_present() const { return standing_.is_present != 0; }
  const Table& table() const { return table_; }
  const Timelines& timelines() const { return timelines_; }

  void save(RecordSink& sink) const;
  // The saved records, in order. False for one that makes no sense, which changes nothing.
  bool load(const format::Record& record);

 private:
  void fold_own(const format::Record& record);
  void fold_other(const format::Record& record);
  void fold_on(Timeline& timeline, uint64_t time, const format::Record& record);
  void fold_event(Timeline& timeline, uint64_t time, const format::Record& record);
  void fold_for_track(const format::Record& outer);
  // `call` is 0 for the innermost of the region.
  void leave(Timeline& timeline, uint64_t time, uint32_t region, uint32_t call);
  void count_stray_leave(const Timeline& timeline, uint32_t region);
  void close_region(Timeline& timeline, Frame& frame, uint64_t time, bool is_measured);
  void close_regions(uint64_t ticks);
  void follow_region(uint32_t region, const RegionMeaning& meaning, bool is_entered);
  void note_mpi_moment(format::MpiMoment moment);
  void move(const format::ThreadContext& context);
  void settle();
  void leave_process();
  uint32_t row_for(format::RowKind kind, uint64_t id, uint32_t detail = 0);
  Timeline& shared_timeline(format::TimelineKind kind, uint64_t id);

  Arena arena_;
  const Meanings& meanings_;
  Table table_;
  Timelines timelines_;
  Values values_;
  format::Standing standing_{};
  States states_;
  Calls calls_;
  format::PauseClock pauses_{};
  Timeline* timeline_ = nullptr;  // the thread's own or its chosen row's; while loading, the last one
  uint32_t row_ = 0;              // where its states and traffic go
  uint32_t track_rows_ = 0;
  bool has_seen_shared_ = false;
};

}  // namespace extrae::fold
