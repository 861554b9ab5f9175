// A run file (NAME.extrae) stores an IndexedRun, compressed. docs/run-file.md is the specification.
#pragma once

#include <filesystem>
#include <string_view>

#include "offline/read/raw/files/indexed_run.h"

namespace extrae::raw {

inline constexpr std::string_view kRunFileExtension = ".extrae";

// Whether it is a regular file that has the extension or begins as a run file does.
bool is_run_file(const std::filesystem::path& path);
bool begins_as_run_file(const std::filesystem::path& path);

// The file appears whole or not at all. Every reader will be told `of_indexing` again.
void write_run_file(IndexedRun& run, const io::Findings& of_indexing, const std::filesystem::path& path,
                    io::Progress& progress);

// Reports the stored findings, then the file's own damage. Throws if nothing of it can be used.
IndexedRun read_run_file(const std::filesystem::path& path, io::Progress& progress, io::Findings& findings);

}  // namespace extrae::raw
