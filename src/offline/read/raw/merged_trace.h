// Raw files as one trace. Construction verifies them, a view is surveyed when it is chosen, and each replay
// reads them again. Memory grows with the number of threads, tracks and labels, not with that of records.
// The first replay reports the repairs that it makes.
#pragma once

#include <memory>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/progress.h"
#include "offline/io/team.h"
#include "offline/model/trace.h"
#include "offline/read/raw/files/runs.h"
#include "offline/read/raw/options.h"

namespace extrae::raw {

enum class Division : uint8_t {
  // In falling order of rank, the shares are the whole replay. So the leader passes, and reports, every
  // repair.
  kByTime,
  // The streams of every n-th task, from that of the member's rank, with all side records.
  kByTask,
};

class MergedTrace final : public model::Trace {
 public:
  // `applications` is as from find_applications. `progress` and `findings` must outlive the trace.
  MergedTrace(const std::vector<Run>& applications, const Options& options, io::Progress& progress,
              io::Findings& findings);
  ~MergedTrace() override;
  MergedTrace(const MergedTrace&) = delete;
  MergedTrace& operator=(const MergedTrace&) = delete;

  // Call it before anything else. Another view changes the header's topology. The limit is as in Options.
  void set_view(View view, uint32_t max_track_rows = kAnyNumberOfRows);

  const model::Header& header() const override;
  // When the process of a task began; nothing if it is an empty row.
  std::optional<uint64_t> start_of(uint32_t task) const;
  void replay(model::Sink& sink) override;
  // One member's part of a replay that the whole team makes.
  void replay_share(model::Sink& sink, Division division, io::Team& team);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace extrae::raw
