#include "export/otf2/otf2.h"

namespace extrae::exporters {
void write_otf2(model::Trace&, const analysis::Presentation&, const std::filesystem::path&, io::Findings&) {
  throw io::Error("not written");
}
void check_otf2_destination(const std::filesystem::path&) {}
}  // namespace extrae::exporters
