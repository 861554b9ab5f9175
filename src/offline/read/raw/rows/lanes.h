// A lane is somewhere that records go: a thread, a row that the program chose, or a virtual thread. Lanes are
// found while reading, before it is known which row each will get.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <unordered_map>

#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/options.h"
#include "shared/format/chunk.h"

namespace extrae::raw {

using LaneId = uint32_t;
inline constexpr LaneId kNoLane = UINT32_MAX;
// Set in LanePair::row when the rest of it is one of the lanes of survey/tracks.h.
inline constexpr LaneId kTrackLaneBit = LaneId{1} << 31;

enum class LaneKind : uint8_t { kThread, kChosenRow, kVirtualThread };

struct LaneKey {
  uint32_t task = 0;
  LaneKind kind = LaneKind::kThread;
  uint64_t id = 0;  // the stream, the row or the virtual thread
  bool operator==(const LaneKey&) const = default;
};

struct Lane {
  LaneKey key;
  uint64_t first = UINT64_MAX;  // its life
  uint64_t last = 0;
  const std::string* name = nullptr;  // of the first named thread on it
  uint32_t creation_order = 0;
  LaneId successor = kNoLane;  // where a thread first went from here
  bool has_content = false;
};

class Lanes {
 public:
  // Makes it if it is new.
  LaneId operator()(const LaneKey& key) {
    const auto [entry, is_new] = ids_.try_emplace(key, static_cast<LaneId>(lanes_.size()));
    if (is_new) lanes_.push_back({.key = key});
    return entry->second;
  }
  LaneId find(const LaneKey& key) const { return ids_.at(key); }

  Lane& operator[](LaneId id) { return lanes_[id]; }
  const Lane& operator[](LaneId id) const { return lanes_[id]; }
  LaneId size() const { return static_cast<LaneId>(lanes_.size()); }

 private:
  struct Hash {
    size_t operator()(const LaneKey& key) const noexcept {
      return key.id + (uint64_t{key.task} * 4 + static_cast<uint64_t>(key.kind)) * 0x9E3779B97F4A7C15U;
    }
  };

  std::deque<Lane> lanes_;
  std::unordered_map<LaneKey, LaneId, Hash> ids_;
};

// A place in both tables: the rows of the view, and the system's threads, which Paraver shows as CPUs. Only
// the task view needs two: otherwise virtual threads, if they have rows, join the threads' table.
struct LanePair {
  LaneId row = 0;
  LaneId cpu = 0;
  bool operator==(const LanePair&) const = default;
};

inline LaneKey cpu_lane_key(uint32_t task, uint32_t stream, const format::ThreadContext& context) {
  if (context.row == format::kNoRow) return {task, LaneKind::kThread, stream};
  return {task, LaneKind::kChosenRow, context.row};
}

// As in Extrae, the task view keeps a thread's records with its last virtual thread after a suspend.
inline LaneKey row_lane_key(Rows view, uint32_t task, uint32_t stream, const format::ThreadContext& context) {
  const bool is_virtual = view == Rows::kTasks
                              ? context.mount != format::Mount::kNever
                              : view == Rows::kEverything && context.mount == format::Mount::kResumed;
  return is_virtual ? LaneKey{task, LaneKind::kVirtualThread, context.virtual_thread}
                    : cpu_lane_key(task, stream, context);
}

// The thread's context after the cursor's record.
inline format::ThreadContext context_after(format::ThreadContext context, const Cursor& cursor) {
  const Record& record = cursor.record();
  return record.tag == kChunkStart ? cursor.chunk().context : format::context_after(context, record);
}

}  // namespace extrae::raw
