#include "cli/verbs.h"

namespace extrae::cli {
int filter_trace(const FilterRequest&, io::Findings&) { throw io::Error("not built"); }
}  // namespace extrae::cli
