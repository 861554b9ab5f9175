// Raw files as one trace. Construction verifies and surveys them; each replay reads them again. Memory grows
// with the number of threads and labels, not with the number of records.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "io/findings.h"
#include "merge/options.h"
#include "model/trace.h"
#include "reader/runs.h"

namespace extrae::merge {

class MergedTrace final : public model::Trace {
 public:
  // As from reader::find_applications.
  MergedTrace(std::vector<reader::Run> applications, const Options& options, io::Findings& findings);
  ~MergedTrace() override;
  MergedTrace(const MergedTrace&) = delete;
  MergedTrace& operator=(const MergedTrace&) = delete;

  const model::Header& header() const override;
  void replay(model::Sink& sink) override;

  // The program's own, without the tracer's bookkeeping.
  uint64_t event_count() const;
  uint64_t message_count() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace extrae::merge
