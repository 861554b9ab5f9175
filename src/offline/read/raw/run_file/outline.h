// A block's outline stands in for it when a window elsewhere is read. It has the same chunks, without the
// records that change nothing outside their own time: whole calls, marks, and values that were replaced.
// A record stays whenever that is in doubt, so that the window's tables are those of the whole run.
#pragma once

#include <optional>
#include <vector>

#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/files/indexed_run.h"
#include "offline/read/raw/run_file/block.h"

namespace extrae::raw::run_file {

class Outliner {
 public:
  // Reads the definitions.
  explicit Outliner(IndexedRun& run);

  // Nothing if it would save little, or the records are malformed or a profile's.
  std::optional<Block> outline_of(const Block& block);

 private:
  Definitions definitions_;
  std::vector<Source> sources_;  // by file; none if definitions are malformed
};

}  // namespace extrae::raw::run_file
