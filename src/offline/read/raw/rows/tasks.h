// Makes a task of each process.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

struct TaskPlan {
  uint32_t application = 0;
  uint32_t address = 0;           // the id by which messages name it
  bool is_renumbered = false;     // its place in the trace is not its address
  std::vector<uint32_t> sources;  // none for an id that nobody claimed; several after a fini and an init
};

// In the trace's order. Sources must be in order of application, then of start; each gets its task and its
// `thread_numbers`.
std::vector<TaskPlan> assign_tasks(std::vector<Source>& sources, io::Findings& findings);

}  // namespace extrae::raw
