// What the report knows about event types and states by their numbers, since a .prv does not say it.
#pragma once

#include <cstdint>

#include "analysis/presentation.h"
#include "model/trace.h"

namespace extrae::report {

inline constexpr uint32_t kRunningState = 1;
inline constexpr uint32_t kQueuedState = 40;

inline constexpr uint32_t kBurstType = 40000015;
inline constexpr uint32_t kLostRecordsType = 40000900;
inline constexpr uint32_t kOverwrittenRecordsType = 40000901;
inline constexpr uint32_t kFailedProbeTimeType = 50000301;
inline constexpr uint32_t kFailedTestTimeType = 50000305;

// A workflow's.
inline constexpr uint32_t kProcessType = 68000001;
inline constexpr uint32_t kTaskType = 68000002;

// The functions and lines of callers have their level added, from 1.
inline constexpr uint32_t kCallerType = 70000000;
inline constexpr uint32_t kCallerLineType = 80000000;
inline constexpr uint32_t kDeepestCaller = 100;

// It is one of Extrae's or ours, as opposed to one that the program chose.
bool is_reserved(uint32_t type);
bool is_openmp(uint32_t type);
// A counter of the hardware.
bool is_measurement(uint32_t type);
bool is_bookkeeping(const model::Header& header, uint32_t type);
// Something says whether its values are quantities or names.
bool is_described(const model::Header& header, uint32_t type);

// The type whose slices its values are figures of, or 0.
uint32_t described_type(const model::Header& header, uint32_t type);

// Slices, but not the tracer's bookkeeping, nor those that only say more about another slice.
bool holds_regions(const model::Header& header, const analysis::Presentation& presentation, uint32_t type);

// "file:line" from a label in any of the forms that Extrae has had. Other labels stay as they are.
std::string place_in(const std::string& label);

}  // namespace extrae::report
