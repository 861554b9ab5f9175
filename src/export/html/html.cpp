#include "export/html/html.h"

namespace extrae::exporters {
void write_html(model::Trace&, const analysis::Presentation&, const std::filesystem::path&, io::Findings&) {
  throw io::Error("not built");
}
}  // namespace extrae::exporters
