// Where a task has many of Extrae's virtual threads, those whose lives do not overlap take turns on a row, as
// fibers do. One lives from its first record to the end of its last slice or state.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::classic {

// A task with no more virtual threads than this gives each a row, and so it does with its named fibers.
inline constexpr uint32_t kMostUnsharedFibers = 64;

struct VirtualRow {
  uint32_t row;
  uint64_t id;
};

struct RowPacking;

// Null if no task has too many. Otherwise it replays the trace.
std::shared_ptr<const RowPacking> plan_packing(model::Trace& trace, const std::vector<VirtualRow>& rows);

// `trace` is the one that was planned for, or a share of it. Without a packing it is returned as it is.
std::unique_ptr<model::Trace> packed(std::unique_ptr<model::Trace> trace,
                                     std::shared_ptr<const RowPacking> packing);

}  // namespace extrae::classic
