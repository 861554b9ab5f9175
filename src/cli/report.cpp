#include "cli/verbs.h"

namespace extrae::cli {
int print_report(const ReportRequest&, io::Findings&) { throw io::Error("not built"); }
}  // namespace extrae::cli
