// Deletes raw files that have been merged.
#pragma once

#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/files/runs.h"

namespace extrae::raw {

// With their lines in the lists beside them.
void remove_files(const Run& files);

// The same, and the lock files of their outputs. After damage, or while a process still has its file open,
// it keeps them and says so.
void remove_merged(const std::vector<Run>& applications, io::Findings& findings);

}  // namespace extrae::raw
