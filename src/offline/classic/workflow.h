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
  model::Key estimate;              // its one label says that the start is estimated
  std::array<model::Key, 16> figures;
  std::array<model::Metric, 4> counts;  // of running, queued, failed and pending tasks
};

}  // namespace extrae::classic
