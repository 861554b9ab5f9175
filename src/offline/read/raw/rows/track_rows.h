// Gives each timeline of a track a row. Spans whose lives do not overlap follow each other on one, and so do
// fibers, and other tracks when rows are short. If that is not enough, several are on a row at once, each at
// a position that has event types of its own. Memory grows with the rows and positions, not with the tracks
// that share them.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/raw/source.h"
#include "offline/read/raw/survey/tracks.h"

namespace extrae::raw {

struct TrackPlace {
  uint32_t row = 0;
  uint32_t position = 0;
  bool is_shared = false;  // with earlier or later timelines
};

// A series is the timelines that follow each other at one place.
struct TrackRows {
  std::vector<model::Thread> rows;  // in order of task
  io::SpillArray<uint32_t> series_of_timeline{0};
  std::vector<TrackPlace> place_of_series;
  uint32_t positions = 1;
  bool packs_fibers = false;
  bool is_short_of_rows = false;  // it shares more than it would without a limit
};

// It passes `max_rows` only if more tasks than that have tracks.
TrackRows plan_track_rows(const Tracks& tracks, ChunkStore& store, const std::vector<Source>& sources,
                          uint64_t max_rows, size_t sort_memory);

}  // namespace extrae::raw
