// The first line of a .prv: #Paraver (DATE):END_UNIT:NODES(CPUS,...):APPLICATIONS:TASKS(THREADS:NODE,...),...
#pragma once

#include <cstdint>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/line_reader.h"
#include "offline/read/paraver/flaws.h"

namespace extrae::readers::paraver {

// Turns the numbers in records into the model's.
struct Numbering {
  uint64_t ns_per_unit = 1;
  uint64_t cpus = 0;
  // Each has one more entry at its end, for the total.
  std::vector<uint32_t> first_task_of_application{0};
  std::vector<uint32_t> first_thread_of_task{0};
  // Threads that we gave to tasks without any, in ascending order. The .row may not count them.
  std::vector<uint32_t> added_threads;

  // 0 for an application that is not there. They count from 1.
  uint32_t tasks_in(uint64_t application) const {
    if (application == 0 || application >= first_task_of_application.size()) return 0;
    return first_task_of_application[application] - first_task_of_application[application - 1];
  }
};

// Moves `lines` past the header, and returns that line.
std::string_view find_header_line(io::LineReader& lines);

// Fills in the date, the duration as announced, and the nodes, tasks and threads. `bytes` is the size of the
// files that could mention them.
Numbering read_header_line(io::LineReader& lines, uint64_t bytes, model::Header& header, Flaws& flaws);

}  // namespace extrae::readers::paraver
