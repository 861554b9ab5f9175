// A workflow's tasks, as its trace tells them. They are kept in memory, but its arrows are not.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "offline/model/trace.h"
#include "offline/model/workflow.h"

namespace extrae::report::workflow {

struct Task {
  model::Region region;
  model::Region process;
  uint64_t submit = 0;
  uint64_t end = 0;
  uint64_t queued = 0;   // from its submission on
  uint64_t running = 0;  // up to its end
  uint64_t rounding = 0;
  std::optional<uint64_t> pending{};
  std::optional<uint64_t> script{};
  const Task* last_producer = nullptr;
  const Task* failed_attempt = nullptr;
  bool has_inferred_attempt = false;
  bool has_estimated_start = false;
  bool has_estimated_submission = false;
  model::TaskStatus status = model::TaskStatus::kUnknown;

  // As a cached one is drawn.
  bool is_moment() const { return end - submit <= 1; }
  uint64_t ready() const { return submit - std::min(submit, pending.value_or(0)); }
  uint64_t earliest_end() const { return end - std::min(end - submit, rounding); }
};

// They point to each other, so the result may be moved but not copied. It replays the trace twice.
std::vector<Task> read_tasks(model::Trace& trace);

}  // namespace extrae::report::workflow
