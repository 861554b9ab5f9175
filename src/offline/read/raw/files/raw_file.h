// A raw data file, as far as its header tells. Raw files are untrusted input.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "offline/io/file.h"
#include "shared/format/file_header.h"

namespace extrae::raw {

struct RawFile {
  std::string path;
  uint64_t size = 0;  // when its header was read
  format::FileStatus status{};
  bool has_damaged_status = false;
  uint64_t file_id = 0;
  uint64_t run_id = 0;
  uint64_t process_key = 0;
  uint64_t family_key = 0;
  uint64_t clock_domain = 0;
  uint64_t outputs_key = 0;
  uint64_t descent_id = 0;
  uint64_t overlap_id = 0;
  bool is_founder = false;
  std::vector<uint64_t> ancestor_keys;
  format::ClockAnchor start{};
  format::TickSource tick_source{};
  uint32_t pid = 0;
  uint32_t parent_pid = 0;
  uint32_t fork_depth = 0;
  std::string host;
  std::string program;
  std::string live_directory;
  bool is_profile = false;
  bool is_bounded = false;      // so that it is made of blocks
  bool is_in_run_file = false;  // its paths are then only for messages, and are never opened
};

// Throws if it is not a raw file that this release can read.
RawFile read_raw_header(const std::filesystem::path& path);

// The process may have changed it since the header was read.
void read_status(const io::File& data, RawFile& file);

inline bool has_ended_in_order(const RawFile& file) { return file.status.end_ticks != 0; }

// It grows whenever the process has written more and ended in order again, even if the file does not.
inline uint64_t extent_of(const RawFile& file) {
  return file.size + (file.is_bounded ? file.status.chunks : 0);
}

// The EXTRAE_PROGRAM_NAME that it was made with.
std::string prefix_of(const RawFile& file);

// "program (process 123)", for messages.
std::string describe_process(const RawFile& file);

struct LiveFile {
  std::filesystem::path path;
  io::File file;
  bool is_cut_short;
};

// The buffers that the process had when it died, or has now.
std::optional<LiveFile> open_live_file(const RawFile& file);

// Moves one that a dead process left in a temporary place beside the data file, where later merges find it on
// any host, and where it is deleted with the rest. It stays if its process still has it, or if it cannot be
// moved.
void move_live_file_beside(const RawFile& file);

// Its process has it open. One that is exiting does so after its end in order.
bool is_in_use(const RawFile& file);
inline bool is_still_recording(const RawFile& file) { return !has_ended_in_order(file) && is_in_use(file); }

inline bool names_outputs(const RawFile& file) { return file.overlap_id != 0; }
// That of its outputs.
std::filesystem::path lock_path_of(const RawFile& file);

// With its live file, and its directory if that leaves it empty.
void remove_raw_file(const RawFile& file);

}  // namespace extrae::raw
