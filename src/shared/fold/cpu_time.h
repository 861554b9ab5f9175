// Folds the readings of a thread's CPU clock.
#pragma once

#include "shared/fold/table.h"
#include "shared/fold/timelines.h"
#include "shared/format/decoded.h"

namespace extrae::fold {

// Only the values that are open at a reading get their part of the time since the previous one, so that
// beginning and ending a value cost nothing more. The rest of their time stays unknown.
void fold_cpu_clock(Table& table, const Timeline& timeline, uint64_t ticks, const format::Record& reading);
// When the thread leaves a row: the time until its next reading there is not that row's.
void forget_cpu_clock(Table& table, uint32_t row);

}  // namespace extrae::fold
