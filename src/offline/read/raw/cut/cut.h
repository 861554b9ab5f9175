// Cuts a run's records to the stretch that each file keeps. A stream then has an opening, which restates what
// was open or current at the start, and after it only the records of the stretch.
#pragma once

#include "offline/read/raw/files/indexed_run.h"

namespace extrae::raw {

// Call it before a run is merged or saved. A second call changes nothing, unless a stretch has been narrowed.
void cut(IndexedRun& run);

}  // namespace extrae::raw
