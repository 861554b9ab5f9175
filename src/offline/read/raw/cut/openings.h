// A stream's opening is the chunks that a cut puts before the stretch. They restate what is open or current
// when it begins, with ticks before its first.
#pragma once

#include <vector>

#include "offline/read/raw/cut/file_scan.h"

namespace extrae::raw {

// The streams of the cut file. Adds the fibers that they restate to those of the scan.
std::vector<StreamIndex> streams_with_openings(FileScan& scan, const FileIndex& index, ChunkWriter& writer);

}  // namespace extrae::raw
