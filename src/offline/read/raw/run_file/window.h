// Which blocks of a run file a window needs. The outlines of the others are read in their place.
#pragma once

#include <functional>

#include "offline/model/trace.h"
#include "offline/model/window.h"
#include "offline/read/raw/options.h"
#include "offline/read/raw/run_file/run_file.h"

namespace extrae::raw {

// It may throw.
using WindowOf = std::function<model::Window(const model::Header& whole)>;

// From a caller that will look at nothing outside one window.
struct WindowRequest {
  WindowOf window_of;
  uint64_t events_left_out = 0;  // the answer: how many of those outside it the trace lacks
};

// Merges the outlines, to learn the trace's times. Empty if that would save little.
BlockChoice blocks_for_window(const std::filesystem::path& path, const Options& options,
                              const WindowOf& window_of, io::Progress& progress);

}  // namespace extrae::raw
