// A schedule as records. They are played a stretch of time at a go, so that others can come between.
#pragma once

#include <memory>

#include "offline/model/open_slices.h"
#include "offline/read/nextflow/task_labels.h"

namespace extrae::readers::nextflow {

// The first row has the counters.
inline uint32_t thread_of(const Placement& placement) { return placement.row + 1; }

class WorkflowTrace {
  // At one time, they happen in this order.
  enum class Action : uint8_t { kEnd, kSubmit, kStart, kArrow, kWait, kWaitNoMore };

  struct Step {
    int64_t time;
    Action action;
    uint32_t index;
    auto operator<=>(const Step&) const = default;
  };

 public:
  WorkflowTrace(std::unique_ptr<Run> run, io::Findings& findings);

  // Of one task on one node.
  const model::Header& header() const { return header_; }
  const std::vector<Placement>& placements() const { return schedule_.placements; }

  class Player {
   public:
    // `delay` is added to all times.
    Player(const WorkflowTrace& trace, uint64_t delay, model::OpenSlices& slices, model::Sink& sink)
        : trace_(trace), delay_(delay), slices_(slices), sink_(sink) {}

    // Up to and including `last`.
    void play_until(uint64_t last);

   private:
    // In the order of the definitions.
    enum Count : uint8_t { kRunning, kQueued, kFailed, kPending };

    void play_task(const Step& step, uint64_t time);
    void show_counts(uint64_t time);

    const WorkflowTrace& trace_;
    uint64_t delay_;
    model::OpenSlices& slices_;
    model::Sink& sink_;
    size_t next_ = 0;
    std::array<int64_t, 4> counts_{};
    std::array<int64_t, 4> shown_{-1, -1, -1, -1};
  };

 private:
  void add_rows();
  void add_steps();

  std::unique_ptr<Run> run_;
  Schedule schedule_;  // it points into the run
  TaskLabels labels_;
  model::Header header_;
  std::vector<Step> steps_;
};

}  // namespace extrae::readers::nextflow
