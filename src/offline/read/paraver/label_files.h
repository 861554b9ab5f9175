// The files beside a .prv that name its numbers.
#pragma once

#include <filesystem>

#include "offline/classic/trace.h"
#include "offline/io/file.h"
#include "offline/io/findings.h"
#include "offline/read/paraver/header_line.h"

namespace extrae::readers::paraver {

// The .pcf file: names of states, types and values, colours of states, and precision.
struct Pcf {
  std::map<uint32_t, classic::EventType> types;
  std::map<uint32_t, model::StateKind> states;
  std::shared_ptr<io::TextStore> texts;  // as in classic::Types
};

Pcf read_pcf(io::File file, io::Findings& findings);

// The .row file: for each level, such as THREAD or NODE, a heading and then one name a line.
void read_row(const std::filesystem::path& path, const Numbering& numbering, model::Topology& topology,
              io::Findings& findings);

}  // namespace extrae::readers::paraver
