// In the thread view, a .prv of ours has a virtual thread's records on the rows of the threads that worked
// for it. This gives each virtual thread a row again, so that the tables are those of the raw files.
#pragma once

#include <memory>

#include "offline/classic/packed_rows.h"
#include "offline/classic/trace.h"

namespace extrae::readers::paraver {

// It replays the trace once if that has switches of virtual thread, and otherwise returns it as it is.
std::shared_ptr<classic::Trace> with_virtual_rows(std::shared_ptr<classic::Trace> thread_view,
                                                  std::vector<classic::VirtualRow>& added);

}  // namespace extrae::readers::paraver
