#include <fmt/format.h>

#include "cli/outputs.h"
#include "cli/verbs.h"

namespace extrae::cli {

int merge(const MergeRequest& request, io::Findings& findings) {
  check_outputs(request.conversion.outputs);
  fmt::print("{}\n", write_outputs(request.inputs, request.conversion, findings));
  return kDone;
}

}  // namespace extrae::cli
