// A schedule as a trace.
#pragma once

#include <memory>

#include "offline/model/trace.h"
#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {

// The first row has the counters.
inline uint32_t thread_of(const Placement& placement) { return placement.row + 1; }

// The schedule points into the run, which the trace keeps.
std::unique_ptr<model::Trace> draw(std::unique_ptr<const Run> run, Schedule schedule);

}  // namespace extrae::readers::nextflow
