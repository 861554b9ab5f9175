// A bounded process deletes old raw files when it starts, unless a reader has a lock on their directory.
#pragma once

#include <filesystem>

namespace extrae::raw {

// Takes that lock for the rest of this process, where it can.
void hold_directory(const std::filesystem::path& directory);

// For a command that goes on for long, and can do without the files.
void release_held_directories();

}  // namespace extrae::raw
