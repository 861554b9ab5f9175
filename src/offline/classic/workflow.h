// The definitions of a workflow, with the event types that docs/nextflow-files.md lists as their ids.
#pragma once

#include <array>

#include "offline/model/definitions.h"

namespace extrae::classic {

// A reader adds the labels of its processes, tasks and texts.
struct WorkflowDefinitions {
  WorkflowDefinitions();
  WorkflowDefinitions(const WorkflowDefinitions&) = delete;
  WorkflowDefinitions& operator=(const WorkflowDefinitions&) = delete;

  model::Category process;
  model::Category task;
  model::Key status;
  std::array<model::Key, 3> texts;  // the tag, the hash and the host
  model::Key failed_attempt;        // its labels are those of `task`
  // These have one label each, which says that the input does not give the fact.
  model::Key estimated_start;
  model::Key estimated_submission;
  model::Key estimated_end;
  model::Key inferred_attempt;
  std::array<model::Key, 17> figures;
  std::array<model::Metric, 4> counts;  // of running, queued, failed and pending tasks
};

// Of a type that describes a task.
model::Key::Meaning task_key_meaning(uint32_t type);

}  // namespace extrae::classic
