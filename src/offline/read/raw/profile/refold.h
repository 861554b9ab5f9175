// Brings a process's tables up to date with the records that it had not folded. For a process that was
// traced, that is all of them.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/files/chunk_store.h"
#include "offline/read/raw/source.h"
#include "shared/fold/table.h"

namespace extrae::raw {

struct FoldedTable {
  struct Open {
    uint32_t total;  // of its value
    uint64_t begin_ticks;
  };

  const fold::Table& totals;
  const StreamIndex& owner;                               // its id is 0 for the process's table
  const std::unordered_map<uint64_t, uint32_t>& regions;  // by the value that the totals give them
  std::vector<Open> open;  // the calls that were ended for these totals, except those at a caller's times
};

// Of its last record, or of its orderly end.
uint64_t last_ticks_of(ChunkStore& store, const Source& source);

// What is open ends at `end_ticks` if it is a region, and otherwise at `run_end_ticks`.
void refold(ChunkStore& store, const Source& source, uint64_t end_ticks, uint64_t run_end_ticks,
            const std::function<void(const FoldedTable&)>& visit, io::Findings& findings);

}  // namespace extrae::raw
