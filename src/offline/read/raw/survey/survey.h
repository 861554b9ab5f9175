// The first pass: reads stream after stream to learn all that must be known before the first line of output.
// That is the timelines, the end of the trace, the far ends of states and messages, and what tracks hold.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "offline/io/progress.h"
#include "offline/io/spill_sorter.h"
#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/messages/cut_collectives.h"
#include "offline/read/raw/messages/message_matcher.h"
#include "offline/read/raw/options.h"
#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/rows/timelines.h"
#include "offline/read/raw/survey/attribute_texts.h"
#include "offline/read/raw/survey/tracks.h"

namespace extrae::raw {

struct StateSpan {
  uint64_t begin;
  uint64_t end;
  TimelinePair timelines;
  uint64_t state;
  friend bool operator<(const StateSpan& left, const StateSpan& right) {
    return std::tie(left.begin, left.timelines.row, left.timelines.cpu, left.end, left.state) <
           std::tie(right.begin, right.timelines.row, right.timelines.cpu, right.end, right.state);
  }
};

struct Survey {
  Timelines threads;
  Timelines task_view_rows;  // empty in the other views
  io::SpillSorter<StateSpan> states;
  io::SpillSorter<MatchedMessage> messages;
  Tracks tracks;
  std::set<uint32_t> built_in_types;
  std::vector<uint64_t> ends_of_tasks{};
  AttributeTexts texts{};
  std::optional<CutCollectives> cut_collectives{};  // only of a cut run
  bool has_virtual_threads = false;
  uint64_t unknown_records = 0;
  uint64_t events = 0;  // the program's own
};

uint64_t bytes_of_streams(const std::vector<Source>& sources);

Survey empty_survey(size_t task_count, const Options& options);

// Sets each source's end.
Survey survey(ChunkStore& store, std::vector<Source>& sources, const std::vector<TaskPlan>& tasks,
              Definitions& definitions, Rows view, const Options& options, io::Progress& progress,
              io::Findings& findings);

}  // namespace extrae::raw
