// Folded stacks, which the tools for flame graphs read: a line for each stack, with its frames from the
// outermost and a weight.
#pragma once

#include <cstdint>
#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::writers {

enum class FoldedSource : uint8_t {
  kSamplesIfAny,
  kSamples,  // the weight is their number
  kRegions,  // the weight is exclusive time in nanoseconds
};

// The file is empty, with a warning, if the trace has nothing of the kind.
void write_folded(model::Trace& trace, FoldedSource source, const std::filesystem::path& path,
                  io::Findings& findings);

}  // namespace extrae::writers
