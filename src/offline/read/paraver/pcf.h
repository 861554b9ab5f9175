// The .pcf file: names of states, types and values, colours of states, and precision.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "offline/model/trace.h"

namespace extrae::readers::paraver {

void read_pcf(const std::filesystem::path& path, model::Header& header, io::Findings& findings);

}  // namespace extrae::readers::paraver
