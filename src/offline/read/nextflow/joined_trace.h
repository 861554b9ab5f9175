// A workflow's trace, followed by an application for each job that left raw files, on the wall clock.
#pragma once

#include "offline/read/nextflow/workflow_trace.h"
#include "offline/read/raw/merged_trace.h"

namespace extrae::readers::nextflow {

// Replays a workflow and what ran inside its tasks as one trace. The rows and tasks of the inside follow the
// workflow's.
struct JoinedParts {
  const WorkflowTrace& workflow;
  uint64_t workflow_delay = 0;
  model::Trace* inside = nullptr;  // null if no task left anything
  uint64_t inside_delay = 0;
  std::vector<model::Arrow> launches{};  // from a task to each of its processes, in order of time
};

model::Repairs replay_joined(const JoinedParts& parts, const model::Header& whole, model::Sink& sink);

// One of the engine's tasks that may have left something. In the topology, a task is a process.
struct Job {
  std::string name;
  std::filesystem::path directory;
  const Placement* placement;
};

// Where the records of the programs inside the tasks are.
enum class Inside : uint8_t { kInWorkDirectories, kInTheRun };

// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces with defaults
class JoinedTrace final : public model::Input, private model::Trace {
 public:
  // Raw files are added to `recorded`. Those that cannot be used cost only themselves. `progress` and
  // `findings` must outlive it.
  JoinedTrace(std::unique_ptr<Run> run, const std::shared_ptr<raw::IndexedRun>& recorded, Inside inside,
              raw::Options options, io::Progress& progress, io::Findings& findings);

  model::Trace& trace(const model::View& view) override;
  // In the engine's terms: its tasks are not those of the topology.
  std::string summary() const override;

 private:
  const model::Header& header() const override { return header_; }
  model::Repairs replay(model::Sink& sink) override;

  void merge_jobs(const std::shared_ptr<raw::IndexedRun>& recorded, const raw::Options& options,
                  io::Progress& progress);
  void pass_on_findings();
  void join_headers();
  void join_topologies();
  void add_launches();

  WorkflowTrace workflow_;
  std::vector<Job> jobs_;  // one for each application of `inside_`
  io::Findings& findings_;
  io::Findings inside_findings_;
  std::unique_ptr<raw::MergedTrace> inside_;  // null if no job left anything
  JoinedParts parts_{workflow_};
  model::Header header_ = workflow_.header();
  bool has_warned_of_clocks_ = false;
};

}  // namespace extrae::readers::nextflow
