// The totals of a run that was profiled, and what its tables must say about themselves.
#pragma once

#include "offline/analyse/tables/table.h"
#include "offline/analyse/totals/totals.h"
#include "offline/io/findings.h"
#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::report {

// The header must have a profile.
Totals totals_of_profile(const model::Header& header, const analysis::Presentation& presentation,
                         io::Findings& findings);

void add_profile_notes(const model::Header& header, Table& table);

}  // namespace extrae::report
