// An input that has a run's records: raw files, a workflow with those of its tasks, or a run file. Only such
// an input can be saved as a run file.
#pragma once

#include <filesystem>
#include <memory>

#include "offline/read/raw/files/indexed_run.h"
#include "offline/read/raw/options.h"
#include "offline/read/raw/run_file/window.h"

namespace extrae::readers {

struct Options {
  raw::Options merge{};        // with what the user says about the types of any classic events
  std::string labels{};        // a file in .pcf syntax; if it cannot be read, that costs only its labels
  bool will_be_saved = false;  // otherwise a workflow's journal is not kept in memory
  raw::WindowRequest* window = nullptr;  // lets a run file be read in part
};

// `progress` and `findings` must outlive it.
class RecordedRun final : public model::Input {
 public:
  RecordedRun(raw::IndexedRun run, const Options& options, io::Progress& progress, io::Findings& findings);
  // From Nextflow's trace file or the plugin's journal.
  RecordedRun(const std::filesystem::path& workflow, const Options& options, io::Progress& progress,
              io::Findings& findings);

  model::Trace& trace(const model::View& view) override { return merged_->trace(view); }
  std::unique_ptr<model::Trace> share(model::Division division, io::Team& team) override {
    return merged_->share(division, team);
  }
  std::string summary() const override { return merged_->summary(); }

  // Call trace() first, which looks up the names of addresses.
  void save(const std::filesystem::path& path);

 private:
  void set_options(const Options& options, io::Findings& findings);
  std::unique_ptr<model::Input> merge(const raw::Options& options, io::Findings& findings) const;

  std::shared_ptr<raw::IndexedRun> run_;
  io::Progress& progress_;
  raw::Options options_;
  std::unique_ptr<model::Input> merged_;
};

// For "out/app.prv.gz", these give "out/app" and "out/app.extrae".
std::string stem_of_output(const std::string& output);
std::string run_file_beside(const std::string& output);
// For the second copy of it, "out/app.0002.prv.gz".
std::string numbered_name(const std::string& output, int copy);

}  // namespace extrae::readers
