#include <fmt/format.h>

#include "cli/outputs.h"
#include "cli/verbs.h"

namespace extrae::cli {

int merge(const MergeRequest& request, io::Findings& findings) {
  check_outputs(request.conversion.outputs);
  const std::string written = write_outputs(request.inputs, request.conversion, findings);
  if (!written.empty()) fmt::print("{}\n", written);
  return kDone;
}

}  // namespace extrae::cli
