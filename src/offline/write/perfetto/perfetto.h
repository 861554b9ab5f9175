// Writes a Perfetto trace: one file of protobuf packets, in which each thread has a group of tracks.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::writers {

void write_perfetto(model::Trace& trace, const std::filesystem::path& path, io::Findings& findings);

}  // namespace extrae::writers
