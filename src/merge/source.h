// One raw file, or a thread of it that is a task of its own, with what the merger has worked out about it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "merge/tick_map.h"
#include "model/trace.h"
#include "reader/file_index.h"

namespace extrae::merge {

struct PauseSwitch {
  uint64_t ticks;
  bool is_paused;
};

struct ClockReading {
  uint64_t ticks;
  int64_t offset_ns;
  uint64_t error_ns;
  uint32_t reference_task;
};

struct Source {
  reader::FileIndex index;
  uint32_t application = 0;
  uint32_t task = 0;  // into the list from assign_tasks
  // The thread that has a row from the start, whether or not it recorded.
  uint32_t first_stream = format::kFirstThreadStream;

  // From its definition stream.
  std::vector<format::ClockAnchor> anchors;
  bool has_corrected_ticks = false;  // for a step of the CPU counter
  std::vector<PauseSwitch> pauses;
  std::optional<uint64_t> barrier_ticks;
  std::vector<ClockReading> clock_readings;
  bool has_reached_size_limit = false;
  uint64_t last_definition_ticks = 0;
  std::map<uint32_t, std::string> thread_names;  // by stream
  std::map<uint32_t, std::string> row_names;
  std::map<uint64_t, std::string> track_names;
  model::Properties node_properties;
  model::Properties task_properties;

  // From align_clocks.
  std::shared_ptr<const TickMap> tick_map;
  int64_t offset_ns = 0;
  uint64_t start = 0;
  // From the survey.
  uint64_t end = 0;
};

inline StreamClock clock_for(const Source& source) {
  return {*source.tick_map, source.offset_ns, source.start};
}

inline uint64_t time_of(const Source& source, uint64_t ticks) { return clock_for(source).advance_to(ticks); }

}  // namespace extrae::merge
