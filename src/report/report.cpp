#include "report/report.h"

namespace extrae::report {

std::vector<std::string> table_names() { return {}; }

std::vector<Table> make_tables(model::Trace&, const analysis::Presentation&, std::span<const std::string>,
                               io::Findings&) {
  return {};
}

}  // namespace extrae::report
