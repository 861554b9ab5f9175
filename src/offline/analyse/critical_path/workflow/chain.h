// The chain of tasks that set the length of a workflow, followed back from the one that ends last.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/critical_path/workflow/tasks.h"

namespace extrae::report::workflow {

// What the task before is to this one.
enum class Link : uint8_t { kNone, kProducer, kFailedAttempt, kSlot, kLastToEnd };

struct Step {
  const Task* task = nullptr;
  Link link = Link::kNone;

  bool is_inferred() const {
    return link == Link::kSlot || link == Link::kLastToEnd ||
           (link == Link::kFailedAttempt && task->has_inferred_attempt);
  }
};

struct Chain {
  std::vector<Step> steps;    // in order of time
  uint64_t engine_start = 0;  // when it ends, which is no later than the first step's submission
};

// The tasks are in order of submission, and there is at least one.
Chain follow_chain(const std::vector<Task>& tasks);

}  // namespace extrae::report::workflow
