// The .pcf and .row files. Both are read line by line, so each text is made one line.
#pragma once

#include "offline/classic/trace.h"
#include "offline/io/output_file.h"
#include "offline/write/paraver/fixed_point.h"

namespace extrae::writers::paraver {

void write_pcf(const model::Header& header, const classic::Types& types, const Decimals& decimals,
               io::OutputFile& file);
void write_row(const model::Topology& topology, io::OutputFile& file);

}  // namespace extrae::writers::paraver
