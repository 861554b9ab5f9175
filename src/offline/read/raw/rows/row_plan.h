// Gives each timeline of one table a row.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offline/read/raw/options.h"
#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/rows/timelines.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

struct Row {
  uint32_t task = 0;
  uint64_t first = UINT64_MAX;  // when its first timeline begins; never, for an empty row
  std::string name;
  bool is_virtual = false;
  uint32_t count = 1;  // of the timelines that share it
};

struct RowPlan {
  std::vector<Row> rows;  // in order of task; each task has at least one
  std::vector<uint32_t> row_of_timeline;
  // By timeline: it recorded only the tracer's own events, which go on another's row without its states.
  std::vector<bool> hides_states;
  uint64_t rows_before_sharing = 0;  // 0 if there was no need to share
};

RowPlan plan_rows(const Timelines& timelines, const std::vector<TaskPlan>& tasks,
                  const std::vector<Source>& sources, Rows view, uint32_t max_rows,
                  bool skips_launchers = false);

}  // namespace extrae::raw
