// A run whose chunks have been found and verified. Merges, snapshots and run files all start from one.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "offline/read/raw/files/file_index.h"
#include "offline/read/raw/files/runs.h"

namespace extrae::raw {

struct IndexedRun {
  ChunkStore store;
  std::vector<std::vector<FileIndex>> applications;
  // By name, what a run file holds beside the records, such as a workflow's journal.
  std::map<std::string, std::string> attachments;
  // What was found in the raw files, such as a killed process. A run file tells it to every reader.
  io::Findings findings{};
  uint64_t events_left_out = 0;  // by outlines, if only a window of a run file was read
};

// `applications` is as from find_applications. What is older than `earliest_wall_ns` may be left out.
IndexedRun index_run(const std::vector<Run>& applications, io::Progress& progress, io::Findings& findings,
                     uint64_t earliest_wall_ns = 0);
// One application, whose chunks go to a store that may have others.
std::vector<FileIndex> index_application(const Run& files, ChunkStore& store, io::Progress& progress,
                                         io::Findings& findings, uint64_t earliest_wall_ns = 0);
// Tells `progress` how much those calls will read.
void begin_indexing(const std::vector<Run>& applications, io::Progress& progress);

}  // namespace extrae::raw
