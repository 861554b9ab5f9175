#include "report/critical_path/critical_path.h"

namespace extrae::report {

Table critical_path(model::Trace&, const analysis::Presentation&, io::Findings&) { return {}; }

}  // namespace extrae::report
