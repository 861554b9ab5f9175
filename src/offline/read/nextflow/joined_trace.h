// A workflow's trace, followed by an application for each job that left raw files, on the wall clock.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "offline/model/workflow.h"
#include "offline/read/raw/merged_trace.h"

namespace extrae::raw {

class JoinedTrace final : public model::Trace {
 public:
  // Raw files that cannot be used cost only themselves. `progress` and `findings` must outlive the trace.
  JoinedTrace(model::Workflow workflow, Options options, io::Progress& progress, io::Findings& findings);

  // As in MergedTrace, but the thread view is there from the start.
  void set_view(View view, uint32_t max_track_rows);

  const model::Header& header() const override { return inside_ ? header_ : workflow_.trace->header(); }
  void replay(model::Sink& sink) override;

  // In the engine's terms: its tasks are not those of the topology.
  std::string summary() const;

 private:
  void merge_jobs(std::vector<raw::Run> runs, const Options& options, io::Progress& progress);
  void pass_on_findings();
  void join_headers();
  void join_topologies();
  void add_launches();

  model::Workflow workflow_;  // with a job for each application of `inside_`
  io::Findings& findings_;
  io::Findings inside_findings_;
  std::unique_ptr<MergedTrace> inside_;  // null if no job left anything
  model::Header header_;
  uint64_t workflow_delay_ = 0;
  uint64_t inside_delay_ = 0;
  std::vector<model::Message> launches_;  // from a job to each of its processes
  uint64_t stray_processes_ = 0;
};

}  // namespace extrae::raw
