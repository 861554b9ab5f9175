// The directories that `extrae run` leaves when it is killed, as a service's is with its container.
#pragma once

#include <filesystem>

#include "offline/io/findings.h"
#include "shared/config/settings.h"

namespace extrae::cli {

// With a size or an age, deletes the bounded recordings in all but the newest of those for the same output as
// `own`, and moves their snapshots up.
void remove_left_directories(const std::filesystem::path& own, const config::Settings& settings,
                             io::Findings& findings);

}  // namespace extrae::cli
