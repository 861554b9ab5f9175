#include <fmt/format.h>

#include "cli/outputs.h"
#include "cli/verbs.h"
#include "reader/inputs.h"

namespace extrae::cli {

int merge(const MergeRequest& request, io::Findings& findings) {
  check_formats(request.outputs);
  fmt::print("{}\n", write_outputs(reader::find_applications(request.inputs, findings), request.options,
                                   request.outputs, findings));
  return kDone;
}

}  // namespace extrae::cli
