#include "offline/write/perfetto/perfetto.h"

#include "offline/io/output_file.h"
#include "offline/write/perfetto/packet_writer.h"
#include "offline/write/perfetto/timeline.h"

namespace extrae::writers {

void write_perfetto(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings) {
  if (trace.header().duration > INT64_MAX) {
    throw io::Error("cannot write " + path.string() + ": the trace is longer than Perfetto's 2^63 ns");
  }
  io::OutputFile file(path);
  perfetto::PacketWriter packets(file);
  perfetto::Timeline timeline(trace.header(), packets);
  trace.replay(timeline).report(path.string(), findings);
  timeline.report(path.string(), findings);
  io::PendingPath::commit({file.finish()});
}

}  // namespace extrae::writers
