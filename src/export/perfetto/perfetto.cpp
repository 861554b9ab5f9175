#include "export/perfetto/perfetto.h"

namespace extrae::exporters {
void write_perfetto(model::Trace&, const analysis::Presentation&, const std::filesystem::path&,
                    io::Findings&) {
  throw io::Error("not written");
}

}  // namespace extrae::exporters
