#include "offline/read/raw/files/indexed_run.h"

#include <algorithm>

namespace extrae::raw {

void begin_indexing(const std::vector<Run>& applications, io::Progress& progress) {
  uint64_t bytes = 0;
  for (const Run& files : applications) {
    for (const RawFile& file : files) bytes += file.size;
  }
  progress.begin("verifying", bytes);
}

std::vector<FileIndex> index_application(const Run& files, ChunkStore& store, io::Progress& progress,
                                         io::Findings& findings, uint64_t earliest_wall_ns) {
  std::map<uint64_t, uint64_t> last_start_ns;  // by process
  for (const RawFile& file : files) {
    uint64_t& last = last_start_ns[file.process_key];
    last = std::max(last, file.start.monotonic_ns);
  }
  std::vector<FileIndex> indexes;
  for (const RawFile& file : files) {
    const bool has_successor = file.start.monotonic_ns < last_start_ns[file.process_key];
    indexes.push_back(index_file(file, store, findings, progress, has_successor, earliest_wall_ns));
  }
  return indexes;
}

IndexedRun index_run(const std::vector<Run>& applications, io::Progress& progress, io::Findings& findings,
                     uint64_t earliest_wall_ns) {
  begin_indexing(applications, progress);
  const size_t told = findings.all().size();
  IndexedRun run;
  for (const Run& files : applications)
    run.applications.push_back(index_application(files, run.store, progress, findings, earliest_wall_ns));
  // Earlier damage is of files that were missing or could not be read at all.
  for (size_t index = 0; const io::Finding& finding : findings.all()) {
    if (index++ >= told || finding.severity == io::Severity::kDamage) run.findings.add(finding);
  }
  return run;
}

}  // namespace extrae::raw
