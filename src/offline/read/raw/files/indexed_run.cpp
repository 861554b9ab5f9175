#include "offline/read/raw/files/indexed_run.h"

#include <algorithm>

namespace extrae::raw {

IndexedRun index_run(const std::vector<Run>& applications, io::Progress& progress, io::Findings& findings,
                     uint64_t earliest_wall_ns) {
  uint64_t bytes = 0;
  for (const Run& files : applications) {
    for (const RawFile& file : files) bytes += file.size;
  }
  progress.begin("verifying", bytes);
  IndexedRun run;
  for (const Run& files : applications) {
    std::map<uint64_t, uint64_t> last_start_ns;  // by process
    for (const RawFile& file : files) {
      uint64_t& last = last_start_ns[file.process_key];
      last = std::max(last, file.start.monotonic_ns);
    }
    std::vector<FileIndex>& indexes = run.applications.emplace_back();
    for (const RawFile& file : files) {
      const bool has_successor = file.start.monotonic_ns < last_start_ns[file.process_key];
      indexes.push_back(index_file(file, run.store, findings, progress, has_successor, earliest_wall_ns));
    }
  }
  return run;
}

}  // namespace extrae::raw
