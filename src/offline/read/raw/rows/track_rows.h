// Gives each timeline of a track a row. When rows are short, tracks whose lives do not overlap take turns on
// one. If that is not enough, several are on a row at once, each on a position that has event types of its
// own.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/source.h"
#include "offline/read/raw/survey/tracks.h"

namespace extrae::raw {

struct TrackPlace {
  uint32_t row = 0;
  uint32_t position = 0;
};

struct TrackRows {
  std::vector<model::Thread> rows;  // in order of task
  std::vector<TrackPlace> place_of_timeline;
  uint32_t positions = 1;
};

// It passes `max_rows` only if more tasks than that have tracks.
TrackRows plan_track_rows(const std::vector<TrackTimeline>& timelines, const std::vector<TaskPlan>& tasks,
                          const std::vector<Source>& sources, uint64_t max_rows);

}  // namespace extrae::raw
