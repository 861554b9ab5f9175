// Clears away the live file that a dead process left in a temporary place.
#pragma once

#include "offline/read/raw/files/raw_file.h"

namespace extrae::raw {

// Moves it beside the data file, where later merges find it on any host, and where it is deleted with the
// rest. It stays if its process still has it, or if it cannot be moved.
void move_live_file_beside(const RawFile& file);

}  // namespace extrae::raw
