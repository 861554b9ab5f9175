// No message arrives before it was sent. Where the clocks say otherwise, whole hosts are moved first, since
// that keeps every distance within a host true; what is left is mended one arrow at a time.
#pragma once

#include <vector>

#include "offline/io/findings.h"
#include "offline/read/raw/source.h"
#include "offline/read/raw/survey/survey.h"

namespace extrae::raw {

// True if it moved any source, in which case the survey's times are stale. The trace still starts at 0.
bool shift_hosts(const Survey& survey, const std::vector<TaskPlan>& tasks, std::vector<Source>& sources,
                 io::Findings& findings);

// The replay moves these arrivals to the time of sending.
void report_early_arrivals(const Survey& survey, io::Findings& findings);

}  // namespace extrae::raw
