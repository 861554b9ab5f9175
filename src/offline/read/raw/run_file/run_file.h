// A run file (NAME.extrae) stores an IndexedRun, compressed. docs/run-file.md is the specification.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "offline/read/raw/files/indexed_run.h"

namespace extrae::raw {

inline constexpr std::string_view kRunFileExtension = ".extrae";

// Whether it is a regular file that has the extension or begins as a run file does.
bool is_run_file(const std::filesystem::path& path);
bool begins_as_run_file(const std::filesystem::path& path);
bool is_gzipped_run_file(const std::filesystem::path& path);

// The end of the report of damage that has cost only a second copy or an outline.
inline constexpr const char* kNothingLost = ", but nothing of the run is lost";

// About how much a block holds, in bytes of raw chunks.
inline constexpr size_t kBlockWeight = size_t{2} * 1024 * 1024;

// The file appears whole or not at all. Every reader will be told `of_indexing` again.
void write_run_file(IndexedRun& run, const io::Findings& of_indexing, const std::filesystem::path& path,
                    io::Progress& progress, size_t block_weight = kBlockWeight);

// Whether a block is needed, by its file and its ticks. See window.h.
using BlockChoice = std::function<bool(const FileIndex& index, uint64_t first_ticks, uint64_t last_ticks)>;

// Reports the stored findings, then the damage in what it has read. Throws if nothing can be used.
IndexedRun read_run_file(const std::filesystem::path& path, io::Progress& progress, io::Findings& findings,
                         const BlockChoice& needs = {});

}  // namespace extrae::raw
