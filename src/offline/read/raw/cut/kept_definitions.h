// Leaves out the definitions that belong to other times: anchors, pauses, and names of threads and fibers.
#pragma once

#include "offline/read/raw/cut/file_scan.h"

namespace extrae::raw {

// `index` has the cut streams of its threads.
StreamIndex kept_definitions(ChunkStore& store, const FileIndex& index, const FileScan& scan,
                             ChunkWriter& writer);

}  // namespace extrae::raw
