// The start of a raw data file and of a live file. docs/raw-format.md is the specification.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace extrae::format {

static_assert(std::endian::native == std::endian::little, "raw files are little-endian and mapped as is");

inline constexpr uint32_t kVersion = 1;

using Magic = std::array<char, 8>;
inline constexpr Magic kDataMagic{'E', 'X', 'T', 'R', 'D', 'A', 'T', 'A'};
inline constexpr Magic kLiveMagic{'E', 'X', 'T', 'R', 'L', 'I', 'V', 'E'};

inline constexpr std::string_view kRawDirectory = "set-0";
// A workflow's task has its raw files here. Output patterns such as */* look inside, so all of it is hidden.
inline constexpr std::string_view kTaskDirectory = ".extrae";
inline constexpr std::string_view kHiddenRawDirectory = ".set-0";
inline constexpr std::string_view kDataExtension = ".mpit";
inline constexpr std::string_view kLiveExtension = ".live";
inline constexpr std::string_view kListExtension = ".mpits";
// After a data file's name until it has its header, so that no merge takes it for a damaged one.
inline constexpr std::string_view kUnfinishedSuffix = ".part";

inline constexpr size_t kMaxAncestors = 16;
inline constexpr uint32_t kNoTask = UINT32_MAX;

enum class TickSource : uint32_t { kMonotonicClock = 0, kCpuCounter = 1, kRawClock = 2 };

// As EXTRAE_CLOCK calls it.
constexpr std::string_view name_of(TickSource source) {
  if (source == TickSource::kCpuCounter) return "counter";
  return source == TickSource::kRawClock ? "monotonic_raw" : "system";
}

enum class Mode : uint32_t { kTrace = 0, kProfile = 1 };

// One moment as three clocks saw it.
struct ClockAnchor {
  uint64_t ticks;
  uint64_t monotonic_ns;
  uint64_t wall_ns;
};

// Rewritten in place while recording, which works even on a full disk.
struct FileStatus {
  uint32_t task;        // kNoTask until the program claims one
  uint32_t task_count;  // 0 until the program declares it
  uint64_t lost;        // records that could not be stored
  uint64_t refused;     // records of calls with unusable arguments
  uint64_t chunks;      // how many the file holds; set with end_ticks
  uint64_t end_ticks;   // 0 until the recording ends in order
  uint64_t end_wall_ns;
  uint64_t checksum;  // of the fields above
};

struct FileHeader {
  Magic magic;
  uint32_t version;
  uint32_t size;  // the first chunk's offset
  FileStatus status;
  uint64_t checksum;  // of all that follows it, up to `size`

  uint64_t file_id;
  uint64_t run_id;        // 0 when none was given
  uint64_t process_key;   // names a process among all hosts and boots
  uint64_t family_key;    // of the process that loaded the library; a fork inherits it
  uint64_t clock_domain;  // equal where CLOCK_MONOTONIC is one clock
  uint64_t outputs_key;   // equal where the outputs are the same files; 0 without any
  std::array<uint64_t, kMaxAncestors> ancestor_keys;  // nearest first, padded with 0
  ClockAnchor start;
  TickSource tick_source;
  uint32_t pid;
  uint32_t parent_pid;
  uint32_t fork_depth;
  std::array<char, 72> host;  // texts are padded with NUL
  std::array<char, 256> program;
  std::array<char, 3448> live_directory;  // empty when the live file is beside this one
  uint64_t descent_id;  // shared by a traced process and the descendants that are in its run
  uint64_t overlap_id;  // shared by processes that named the same outputs at one time; 0 without outputs
  uint32_t is_founder;  // 1 if the descent id is this process's own
  Mode mode;
};
static_assert(sizeof(FileHeader) == 4096);

struct LiveHeader {
  Magic magic;
  uint64_t file_id;  // of the data file that it belongs to
  uint64_t size;     // the least that the file has
};

}  // namespace extrae::format
