// Raw files as one trace. Construction verifies them, a view is surveyed when it is chosen, and each replay
// reads them again. Memory grows with the number of threads, tracks and labels, not with that of records.
// The first replay reports the repairs that it makes.
#pragma once

#include <memory>
#include <vector>

#include "io/findings.h"
#include "io/progress.h"
#include "merge/options.h"
#include "model/trace.h"
#include "reader/runs.h"

namespace extrae::merge {

class MergedTrace final : public model::Trace {
 public:
  // `applications` is as from reader::find_applications. `progress` and `findings` must outlive the trace.
  MergedTrace(const std::vector<reader::Run>& applications, const Options& options, io::Progress& progress,
              io::Findings& findings);
  ~MergedTrace() override;
  MergedTrace(const MergedTrace&) = delete;
  MergedTrace& operator=(const MergedTrace&) = delete;

  // Call it before anything else. Another view changes the header's topology. The limit is as in Options.
  void set_view(View view, uint32_t max_track_rows = kAnyNumberOfRows);

  const model::Header& header() const override;
  void replay(model::Sink& sink) override;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace extrae::merge
