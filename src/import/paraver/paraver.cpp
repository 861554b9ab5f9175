#include "import/paraver/paraver.h"

namespace extrae::importers {
std::unique_ptr<model::Trace> read_paraver(const std::filesystem::path&, io::Progress&, io::Findings&) {
  throw io::Error("not written");
}
}  // namespace extrae::importers
