// The .pcf and .row files. Both are read line by line, so each text is made one line.
#pragma once

#include "export/paraver/fixed_point.h"
#include "io/output_file.h"
#include "model/trace.h"

namespace extrae::exporters::paraver {

void write_pcf(const model::Header& header, const Decimals& decimals, io::OutputFile& file);
void write_row(const model::Topology& topology, io::OutputFile& file);

}  // namespace extrae::exporters::paraver
