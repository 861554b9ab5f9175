// The .pcf file: names of states, types and values, colours of states, and precision.
#pragma once

#include <filesystem>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"

namespace extrae::readers::paraver {

struct Pcf {
  std::map<uint32_t, classic::EventType> types;
  std::map<uint32_t, model::StateKind> states;
};

Pcf read_pcf(const std::filesystem::path& path, io::Findings& findings);

}  // namespace extrae::readers::paraver
