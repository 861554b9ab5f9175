#include "export/paraver/paraver.h"

#include <fmt/format.h>

#include "export/paraver/label_files.h"
#include "export/paraver/prv_writer.h"
#include "io/findings.h"
#include "io/output_file.h"

namespace extrae::exporters {

void write_paraver(model::Trace& trace, const std::filesystem::path& prv_path) {
  constexpr size_t kMostRows = 65535;
  const model::Header& header = trace.header();
  if (header.topology.threads.size() > kMostRows) {
    throw io::Error(fmt::format("cannot write {}: it needs {} rows at once, and Paraver loads at most {}",
                                prv_path.string(), header.topology.threads.size(), kMostRows));
  }
  std::filesystem::path plain_path = prv_path;
  if (plain_path.extension() == ".gz") plain_path.replace_extension();
  io::OutputFile prv(prv_path);
  io::OutputFile pcf(std::filesystem::path(plain_path).replace_extension(".pcf"));
  io::OutputFile row(std::filesystem::path(plain_path).replace_extension(".row"));
  paraver::write_pcf(header, pcf);
  paraver::write_row(header.topology, row);
  paraver::PrvWriter writer(header, prv);
  trace.replay(writer);
  io::PendingPath::commit({pcf.finish(), row.finish(), prv.finish()});
}

}  // namespace extrae::exporters
