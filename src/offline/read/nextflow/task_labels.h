// The definitions of a run, and what each task says in their terms.
#pragma once

#include <array>
#include <vector>

#include "offline/classic/workflow.h"
#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {

class TaskLabels {
 public:
  // The schedule must outlive the labels.
  explicit TaskLabels(const Schedule& schedule);

  const classic::WorkflowDefinitions& definitions() const { return definitions_; }

  // These take the index of a placement. A task whose process has no name gets the id 0.
  model::Region process_of(uint32_t index) const { return {&definitions_.process, ids_[kProcess][index]}; }
  model::Region task_of(uint32_t index) const { return {&definitions_.task, int64_t{index} + 1}; }
  std::vector<model::Attribute> attributes_of(uint32_t index) const;

 private:
  void number_texts(Text text, model::Definition& definition);

  const std::vector<Placement>& placements_;
  classic::WorkflowDefinitions definitions_;
  std::array<std::vector<uint32_t>, kTextCount> ids_;  // by placement, for the texts that are shown
};

}  // namespace extrae::readers::nextflow
