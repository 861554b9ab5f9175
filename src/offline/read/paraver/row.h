// The .row file: for each level, such as THREAD or NODE, a heading and then one name a line.
#pragma once

#include <filesystem>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/read/paraver/header_line.h"

namespace extrae::readers::paraver {

void read_row(const std::filesystem::path& path, const Numbering& numbering, model::Topology& topology,
              io::Findings& findings);

}  // namespace extrae::readers::paraver
