// The second pass over one stream: gives its events to the sink, one stretch of time after another.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/progress.h"
#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/definitions/open_values.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/replay/surveyed_records.h"
#include "offline/read/raw/replay/virtual_stacks.h"
#include "offline/read/raw/rows/layout.h"

namespace extrae::raw {

// What all players of one replay share.
struct ReplayContext {
  ChunkStore& store;
  Definitions& definitions;
  const Layout& layout;
  const AttributeTexts& texts;
  bool has_attributes;
  SurveyedRecords& surveyed_records;
  classic::Sink& sink;
  io::Progress& progress;
  Rows view;
  size_t buffer_size;
  ReplayState& state;
  VirtualStacks stacks;
  std::vector<classic::Event> pending_events;  // the events of one thread at one time
};

// The first thread's CPU clock is read as the run starts, which may be long before its first record.
inline bool begins_with_run(const Source& source, const StreamIndex& stream) {
  return source.cpu_ns_at_start && stream.id == format::kFirstThreadStream &&
         source.first_stream == stream.id;
}

class StreamPlayer {
 public:
  // The stream must have a chunk.
  StreamPlayer(ReplayContext& replay, const Source& source, const StreamIndex& stream);

  // Plays the records up to and including `limit`. False when the stream has ended.
  bool play_until(uint64_t limit);

  // The time of the next record.
  uint64_t time() const { return time_; }

 private:
  enum class Phase : uint8_t { kFirstReading, kRecords, kLastReading, kClosing };

  void play_first_reading();
  bool play_end(uint64_t limit);
  void add_cpu_time(CpuReading reading);
  void add(classic::Event event);
  void add_and_stack(classic::Event event);
  template <typename AddEvents>
  void add_elsewhere(model::Location location, AddEvents add_events);
  void add_program_event(const Record& record);
  bool prepare_record();
  void play_other();
  void take_attributes_ahead();
  void play_attribute(const Record& record);
  void play_mpi_operation();
  void enter(const Record& record);
  void leave(uint32_t region, uint32_t call);
  void leave_call(const Record& record);
  void leave_on_virtual_thread(uint32_t region, uint32_t call, RegionStack& stack);
  void note_overlap(uint32_t region);
  void cut_on_virtual_thread(const OpenRegion& region);
  void close(const OpenRegion& region);
  void close_elsewhere(OpenRegion region, bool is_measured);
  void cut(const OpenRegion& region);
  void cut_here(uint32_t type);
  void cut_at_gap();
  void cut_virtual_regions_if_missing(uint64_t from, uint64_t to);
  bool begin_closing();
  bool close_regions(uint64_t limit);
  void change_context(const format::ThreadContext& context);
  void add_switch(bool resumes, std::span<const classic::Event> carried = {});
  VirtualStacks::Owner stack_owner() const { return {task_, context_.virtual_thread}; }
  void flush_events();

  ReplayContext& replay_;
  const Source& source_;
  uint32_t task_;
  uint32_t thread_;
  bool follows_values_;
  format::Tag last_prepared_tag_;  // so that a trace without attributes pays one comparison for them
  StreamClock clock_;
  uint64_t latest_ticks_ = 0;
  uint64_t time_ = 0;
  format::ThreadContext context_;
  bool carries_stack_ = false;  // a virtual thread's records go on its row
  bool has_location_ = false;
  model::Location location_;
  RegionStack regions_;                       // its own, as opposed to a virtual thread's
  OpenValues values_;                         // the thread's own too
  std::vector<classic::Event> carried_ends_;  // of a virtual thread's regions, when the stream ends
  uint32_t next_text_ = 0;                    // among AttributeTexts::values
  uint64_t attributes_taken_ahead_ = 0;
  Phase phase_;
  CpuReadings cpu_readings_;
  std::optional<CpuReading> last_reading_;
  Cursor cursor_;
};

}  // namespace extrae::raw
