// A process has several raw files after exec, or with two runtimes in it, and each numbers its streams
// from 1. A row is a thread's, so the streams of one task are matched by the kernel's thread ids.
#pragma once

#include <vector>

#include "offline/read/raw/rows/tasks.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// Fills in each source's `thread_numbers`.
void number_threads_across_files(const std::vector<TaskPlan>& tasks, std::vector<Source>& sources);

}  // namespace extrae::raw
