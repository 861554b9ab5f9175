// What `extrae run` does about the snapshots of slow calls once its command has ended.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "offline/io/findings.h"

namespace extrae::cli {

// A process that was killed could not wait for them itself.
void await_snapshots(const std::filesystem::path& directory, std::string_view run_id);

// Out of the run's own directory, which may be deleted, to those of earlier runs beside the outputs.
void move_snapshots_up(const std::filesystem::path& directory, uint64_t count, io::Findings& findings);

}  // namespace extrae::cli
