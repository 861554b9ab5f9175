// The lock file, which the processes that name the same outputs share. docs/raw-format.md is the
// specification.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::format {

// The file is beside the data files. Its name is a dot, the outputs' key in decimal, and this.
inline constexpr std::string_view kLockExtension = ".lock";

// An output gets this after its name when a later run begins, and is deleted when that run writes its own.
inline constexpr std::string_view kEarlierRunSuffix = ".earlier-run";

// Each process holds a shared lock on the first byte while it lives. A merge holds the second alone, and a
// process the third while it takes or makes the overlap id.
inline constexpr int kAliveByte = 0;
inline constexpr int kMergeByte = 1;
inline constexpr int kJoiningByte = 2;

// The start of the file, which traced processes write.
struct OutputUse {
  uint64_t overlap_id;
  uint64_t active_wall_ns;  // when one of them last began or ended
  // While this process lives, the run goes on without the lock. It is a shell script between its calls, or a
  // launcher between its jobs.
  uint64_t holder_pid;
  uint64_t holder_start_time;
  // The launcher of the latest process, and that launcher's child; 0 if it has none.
  uint32_t launcher_pid;
  uint32_t job_pid;
};

inline constexpr uint64_t kMergeBegun = UINT64_MAX;

// The merger writes this after it, then a MergedFile for each file, then the outputs' names, each with a NUL.
struct LastMerge {
  uint64_t checksum;    // of all that follows it
  uint64_t written_ns;  // the first output's time of modification, or kMergeBegun
  uint32_t file_count;
  uint32_t is_whole;  // 0 after damage or a failure
};

struct MergedFile {
  uint64_t file_id;
  uint64_t size;  // 0 if its process was still recording
};

}  // namespace extrae::format
