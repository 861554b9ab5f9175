// A schedule as a trace.
#pragma once

#include <memory>

#include "offline/read/nextflow/schedule.h"
#include "offline/model/trace.h"

namespace extrae::importers::nextflow {

// The first row has the counters.
inline uint32_t thread_of(const Placement& placement) { return placement.row + 1; }

// The schedule points into the run, which the trace keeps.
std::unique_ptr<model::Trace> draw(std::unique_ptr<const Run> run, Schedule schedule);

}  // namespace extrae::importers::nextflow
