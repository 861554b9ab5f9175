// The .prv file: a header line, then a line for each record.
#pragma once

#include <memory>

#include "offline/classic/trace.h"
#include "offline/io/output_file.h"

namespace extrae::writers::paraver {

// A trace may say nothing of nodes and cpus. The model then has one node without cpus.
inline bool has_resources(const model::Topology& topology) {
  return topology.nodes.size() > 1 || topology.nodes.front().cpus > 0;
}

// The header line and the communicators.
void write_head(const model::Header& header, io::OutputFile& file);

std::unique_ptr<classic::Sink> make_record_writer(const model::Topology& topology, io::OutputFile& file);

}  // namespace extrae::writers::paraver
