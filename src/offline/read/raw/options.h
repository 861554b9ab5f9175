#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace extrae::raw {

// Where the records of virtual threads go.
enum class View : uint8_t {
  kThreads,     // on the row of the thread that did the work
  kTasks,       // on rows of their own, by Extrae's rules, in place of the threads'
  kEverything,  // on rows of their own while they are resumed, after the threads'; threads never share rows
};

inline constexpr uint32_t kAnyNumberOfRows = UINT32_MAX;

struct Options {
  // Align hosts by the offsets that MPI measured, or at the barrier of Extrae_init when all have one, instead
  // of by their wall clocks.
  bool use_barriers = true;
  // Paraver's limit. Beyond it, threads and tracks share rows.
  uint32_t max_rows = 65535;
  // In View::kEverything, which has no other limit.
  uint32_t max_track_rows = kAnyNumberOfRows;
  // For each sort of states, messages or the records of tracks. Beyond it they use a temporary file.
  size_t sort_memory = size_t{4} * 1024 * 1024;
  // Otherwise raw files that have only totals are refused at once.
  bool takes_profiles = false;
  bool translates_addresses = true;
  // Without names, Paraver's rows are all "THREAD 1.2.1" and so on.
  bool names_rows = true;
  // A first thread that records nothing, as a JVM's launcher, leaves row 1 to the next one that does.
  bool skips_launchers = false;
  // A copy of the traced program, which is preferred to the file that ran. May be empty.
  std::string program{};
};

// Ids that nobody used keep their empty rows up to this many, so that task or thread i is row i + 1. More
// than that means that the ids are sparse, such as process ids, and the rows are closed up.
inline constexpr uint64_t kMostEmptyRows = 256;

}  // namespace extrae::raw
