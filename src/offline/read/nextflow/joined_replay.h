// Replays a workflow and what ran inside its tasks as one trace. The rows and tasks of the inside follow the
// workflow's.
#pragma once

#include "offline/read/nextflow/workflow_trace.h"

namespace extrae::readers::nextflow {

struct JoinedParts {
  const WorkflowTrace& workflow;
  uint64_t workflow_delay = 0;
  model::Trace* inside = nullptr;  // null if no task left anything
  uint64_t inside_delay = 0;
  std::vector<model::Arrow> launches{};  // from a task to each of its processes, in order of time
};

model::Repairs replay_joined(const JoinedParts& parts, const model::Header& whole, model::Sink& sink);

}  // namespace extrae::readers::nextflow
