// EXTRAE_OUTPUT, for a script: the same call of the command that the runtime makes.
#pragma once

#include <string>

#include "config/settings.h"

namespace extrae::shell {

// Does nothing unless the settings ask for traces. Throws if one could not be written.
void write_outputs(const config::Settings& settings, const std::string& raw_file);

}  // namespace extrae::shell
