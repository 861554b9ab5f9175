// One raw file, or a thread of it that is a task of its own, with what the merger has worked out about it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/clocks/tick_map.h"
#include "offline/read/raw/files/file_index.h"
#include "offline/read/raw/survey/gaps.h"

namespace extrae::raw {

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

struct CpuReading {
  uint64_t ticks;
  uint64_t cpu_ns;
};

struct Source {
  FileIndex index;
  uint32_t number = 0;  // among all sources; numbers of regions and addresses have a meaning only in one
  uint32_t application = 0;
  uint32_t task = 0;  // into the list from assign_tasks
  // The thread that has a row from the start, whether or not it recorded.
  uint32_t first_stream = format::kFirstThreadStream;
  std::map<uint32_t, uint32_t> thread_numbers;  // in its task, by stream, where the two differ

  // From its definition stream.
  std::map<uint32_t, uint32_t> type_numbers;  // in the trace, by those in the file, where the two differ
  std::vector<format::ClockAnchor> anchors;
  bool has_corrected_ticks = false;  // for a step of the CPU counter
  std::vector<PauseSwitch> pauses;
  std::optional<uint64_t> barrier_ticks;
  std::vector<ClockReading> clock_readings;
  std::optional<uint64_t> size_limit_ticks;
  uint64_t last_definition_ticks = 0;
  std::optional<uint64_t> cpu_ns_at_start;           // of the file's first thread
  std::map<uint32_t, CpuReading> last_cpu_readings;  // by stream, of threads that outlived the recording
  std::map<uint32_t, std::string> thread_names;      // by stream
  std::map<uint32_t, std::string> row_names;
  bool names_tracks = false;  // the names are read once it is known which of them a row shows
  model::Properties node_properties;
  model::Properties task_properties;

  // From align_clocks.
  std::shared_ptr<const TickMap> tick_map;
  format::ClockAnchor
      first_anchor{};  // the nearest to `start`, since the wall clock may have been set before
  int64_t offset_ns = 0;
  uint64_t start = 0;
  // From the survey.
  uint64_t end = 0;
  Gaps gaps;                 // of all its streams
  Gaps virtual_thread_gaps;  // of those that have worked for a virtual thread
};

inline bool has_cut(const std::vector<Source>& sources) {
  return std::ranges::any_of(sources, [](const Source& source) { return is_cut(source.index); });
}

inline uint32_t thread_number(const Source& source, uint32_t stream) {
  const auto other = source.thread_numbers.find(stream);
  return other != source.thread_numbers.end() ? other->second : stream;
}

inline uint32_t type_number(const Source& source, uint32_t type) {
  if (source.type_numbers.empty()) [[likely]] {
    return type;
  }
  const auto other = source.type_numbers.find(type);
  return other != source.type_numbers.end() ? other->second : type;
}

inline StreamClock clock_for(const Source& source) {
  return {*source.tick_map, source.offset_ns, source.start};
}

inline uint64_t time_of(const Source& source, uint64_t ticks) { return clock_for(source).advance_to(ticks); }

}  // namespace extrae::raw
