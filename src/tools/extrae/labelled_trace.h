// A trace with the labels of EXTRAE_LABELS over its own.
#pragma once

#include <optional>
#include <string>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::cli {

class LabelledTrace final : public model::Trace {
 public:
  // `path` may be empty. A file that cannot be read costs only its labels.
  LabelledTrace(model::Trace& trace, const std::string& path, io::Findings& findings);

  const model::Header& header() const override { return header_ ? *header_ : trace_.header(); }
  void replay(model::Sink& sink) override { trace_.replay(sink); }

 private:
  model::Trace& trace_;
  std::optional<model::Header> header_;
};

}  // namespace extrae::cli
