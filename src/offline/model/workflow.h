// A workflow engine's view of a run, and where to look for what happened inside its tasks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::model {

// One of the engine's tasks. In the topology, a task is a process.
struct Job {
  std::string name;
  std::filesystem::path directory;
  uint32_t thread = 0;
  uint64_t begin = 0;
  uint64_t end = 0;  // after the beginning
};

struct Workflow {
  std::unique_ptr<Trace> trace;  // of one task on one node
  std::vector<Job> jobs;         // those that may have left something
  size_t task_count = 0;         // all of the engine's
};

}  // namespace extrae::model
