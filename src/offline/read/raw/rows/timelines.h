// A timeline is somewhere that records go: a thread, a row that the program chose, or a virtual thread.
// Timelines are found while reading, before it is known which row each will get.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>

#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/options.h"
#include "offline/read/raw/source.h"
#include "shared/format/chunk.h"

namespace extrae::raw {

using TimelineId = uint32_t;
inline constexpr TimelineId kNoTimeline = UINT32_MAX;
// Set in TimelinePair::row when the rest of it is a number from Tracks::refer_to.
inline constexpr TimelineId kTrackReferenceBit = TimelineId{1} << 31;

enum class TimelineKind : uint8_t { kThread, kChosenRow, kVirtualThread };

struct TimelineKey {
  uint32_t task = 0;
  TimelineKind kind = TimelineKind::kThread;
  uint64_t id = 0;  // the stream, the row or the virtual thread
  bool operator==(const TimelineKey&) const = default;
};

struct Timeline {
  TimelineKey key;
  uint64_t first = UINT64_MAX;  // its life
  uint64_t last = 0;
  const std::string* name = nullptr;  // of the first named thread on it
  uint32_t creation_order = 0;
  TimelineId successor = kNoTimeline;  // where a thread first went from here
  bool has_content = false;
};

class Timelines {
 public:
  // The stream's thread comes to a timeline, which is made if it is new.
  TimelineId enter(const TimelineKey& key, const Source& source, const StreamIndex& stream, uint64_t time,
                   TimelineId from = kNoTimeline) {
    const auto [entry, is_new] = ids_.try_emplace(key, size());
    if (is_new) timelines_.push_back({.key = key});
    const TimelineId id = entry->second;
    Timeline& timeline = timelines_[id];
    timeline.first = std::min(timeline.first, time);
    if (key.kind != TimelineKind::kVirtualThread && timeline.name == nullptr) {
      const auto name = source.thread_names.find(stream.id);
      if (name != source.thread_names.end()) timeline.name = &name->second;
    }
    // The kernel counts thread ids up from the process's, and the subtraction puts those that wrapped last.
    if (thread_number(source, stream.id) != source.first_stream)
      timeline.creation_order = stream.os_thread - source.index.file.pid + 1;
    if (from != kNoTimeline && from != id && timelines_[from].successor == kNoTimeline)
      timelines_[from].successor = id;
    return id;
  }

  TimelineId find(const TimelineKey& key) const { return ids_.at(key); }

  Timeline& operator[](TimelineId id) { return timelines_[id]; }
  const Timeline& operator[](TimelineId id) const { return timelines_[id]; }
  TimelineId size() const { return static_cast<TimelineId>(timelines_.size()); }

 private:
  struct Hash {
    size_t operator()(const TimelineKey& key) const noexcept {
      return key.id + (uint64_t{key.task} * 4 + static_cast<uint64_t>(key.kind)) * 0x9E3779B97F4A7C15U;
    }
  };

  std::deque<Timeline> timelines_;
  std::unordered_map<TimelineKey, TimelineId, Hash> ids_;
};

// A place in both tables: the rows of the view, and the system's threads, which Paraver shows as CPUs. Only
// the task view needs two: otherwise virtual threads, if they have rows, join the threads' table.
struct TimelinePair {
  TimelineId row = 0;
  TimelineId cpu = 0;
  bool operator==(const TimelinePair&) const = default;
};

inline TimelineKey cpu_timeline_key(uint32_t task, uint32_t stream, const format::ThreadContext& context) {
  if (context.row == format::kNoRow) return {task, TimelineKind::kThread, stream};
  return {task, TimelineKind::kChosenRow, context.row};
}

// As in Extrae, the task view keeps a thread's records with its last virtual thread after a suspend.
inline TimelineKey row_timeline_key(Rows view, uint32_t task, uint32_t stream,
                                    const format::ThreadContext& context) {
  const bool is_virtual = view == Rows::kTasks
                              ? context.mount != format::Mount::kNever
                              : view == Rows::kEverything && context.mount == format::Mount::kResumed;
  return is_virtual ? TimelineKey{task, TimelineKind::kVirtualThread, context.virtual_thread}
                    : cpu_timeline_key(task, stream, context);
}

// The thread's context after the cursor's record.
inline format::ThreadContext context_after(format::ThreadContext context, const Cursor& cursor) {
  const Record& record = cursor.record();
  return record.tag == kChunkStart ? cursor.chunk().context : format::context_after(context, record);
}

}  // namespace extrae::raw
