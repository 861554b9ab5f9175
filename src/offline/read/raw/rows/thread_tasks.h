// A thread may be a task of its own, as when several UPC threads share a process.
#pragma once

#include <string_view>
#include <vector>

#include "offline/read/raw/files/chunk_store.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// Of a `property` whose value is the kernel's id of the thread, a semicolon, and its task id.
inline constexpr std::string_view kThreadTaskKey = "thread_task";

// Gives each such thread a source with all of its process's definitions. The other threads stay with the
// task that the process claims.
void split_thread_tasks(ChunkStore& store, std::vector<Source>& sources);

}  // namespace extrae::raw
