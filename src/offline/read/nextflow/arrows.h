// The arrows from producers to consumers.
#pragma once

#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {

// Adds them in order of consumer, without times. Returns how many producers are not among the placements.
uint64_t link_tasks(Schedule& schedule, const std::string& path);

// Needs the placements' final times. Removes those that would point back in time, and returns how many.
uint64_t time_arrows(Schedule& schedule);

}  // namespace extrae::readers::nextflow
