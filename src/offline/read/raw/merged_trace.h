// Raw files as one trace. Construction verifies them, a view is surveyed when it is chosen, and each replay
// reads them again. Memory grows with the number of threads, rows and labels, not with that of records or
// of fibers that have ended. The first replay reports the repairs that it makes.
#pragma once

#include <memory>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/io/progress.h"
#include "offline/read/raw/files/indexed_run.h"
#include "offline/read/raw/options.h"

namespace extrae::raw {

struct Source;

// NOLINTNEXTLINE(misc-multiple-inheritance): both are interfaces with defaults
class MergedTrace final : public model::Input, public classic::Trace {
 public:
  // `applications` is as from find_applications. `progress` and `findings` must outlive the trace.
  MergedTrace(const std::vector<Run>& applications, const Options& options, io::Progress& progress,
              io::Findings& findings);
  // For these two, the run must have been through cut().
  MergedTrace(IndexedRun run, const Options& options, io::Progress& progress, io::Findings& findings);
  // Of some or all of the applications of a run that others use too.
  MergedTrace(std::shared_ptr<IndexedRun> run, std::vector<std::vector<FileIndex>> applications,
              const Options& options, io::Progress& progress, io::Findings& findings);
  ~MergedTrace() override;

  // Call it before anything else. Another view may change the header's topology, and the types.
  model::Trace& trace(const model::View& view) override;
  std::unique_ptr<model::Trace> share(model::Division division, io::Team& team) override;
  const model::Header& header() const override;
  const classic::Types& types() const override;
  // When the process of a task began; nothing if it is an empty row.
  std::optional<uint64_t> start_of(uint32_t task) const;
  // Their times are final once there is a trace.
  const std::vector<Source>& sources() const;
  void replay(classic::Sink& sink) override;
  void read_totals(classic::Definitions& definitions, model::Totals& totals, io::Findings& findings) override;

 private:
  void set_view(const model::View& view);
  void replay_share(classic::Sink& sink, model::Division division, io::Team& team);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace extrae::raw
