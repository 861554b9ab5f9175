// Everything that can be read of one process's recording, by stream and in order.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/io/findings.h"
#include "offline/io/progress.h"
#include "offline/read/raw/files/chunk_store.h"
#include "offline/read/raw/files/raw_file.h"

namespace extrae::raw {

struct StreamIndex {
  uint32_t id = 0;
  uint32_t os_thread = 0;
  uint64_t first_ticks = 0;
  std::vector<ChunkRef> chunks;
};

// A table of a profile. The stream's id is that of the thread that it belongs to, or 0.
struct TotalsIndex {
  StreamIndex parts;
  bool is_whole = false;
};

// The stretch of a recording that is to be read, in its ticks. Its chunks may hold more.
struct Kept {
  uint64_t complete_from = 0;   // earlier records of any stream may be missing
  uint64_t from = 0;            // not before `complete_from`
  uint64_t until = UINT64_MAX;  // the first tick that is left out
  uint64_t max_age_ns = 0;      // if not 0, `from` is at most this long before the recording's end
  bool is_restated = false;     // a cut has put back the beginnings of what was open at `complete_from`
};

// In ticks. Records of any stream may be missing in it, since a block of a run file was damaged.
struct LostStretch {
  uint64_t from = 0;
  uint64_t until = 0;
};

struct FileIndex {
  RawFile file;
  StreamIndex definitions;
  std::vector<StreamIndex> threads;  // by id; in a profile, what was in their slots
  std::vector<TotalsIndex> totals{};
  bool was_running = false;
  Kept kept{};
  std::vector<LostStretch> lost{};
};

// Whether the stretch leaves out the recording's beginning, and its end.
inline bool starts_late(const FileIndex& index) { return index.kept.from > index.file.start.ticks; }
inline bool ends_early(const FileIndex& index) { return index.kept.until != UINT64_MAX; }
inline bool is_cut(const FileIndex& index) { return starts_late(index) || ends_early(index); }
inline uint64_t first_ticks(const FileIndex& index) {
  return starts_late(index) ? index.kept.from : index.file.start.ticks;
}

// The end of a warning that a snapshot does not need.
inline constexpr const char* kStillRunning = " is still running; the trace has its events so far";

// Verifies every chunk, and reports damage, losses and how the process ended. `has_successor` says that the
// process went on in a later file, as after exec. Of a bounded recording, blocks that are not needed from
// `earliest_wall_ns` on are left out.
FileIndex index_file(RawFile file, ChunkStore& store, io::Findings& findings,
                     io::Progress& progress = io::unwatched(), bool has_successor = false,
                     uint64_t earliest_wall_ns = 0);

}  // namespace extrae::raw
