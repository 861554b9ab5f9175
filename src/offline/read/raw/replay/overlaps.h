// The warnings about regions whose calls did not nest.
#pragma once

#include <set>
#include <string>

#include "offline/io/findings.h"

namespace extrae::raw {

void report_overlaps(const std::set<std::string>& region_names, io::Findings& findings);
// It takes the names of the spans.
void report_overlapping_work(const std::set<std::string>& span_names, io::Findings& findings);

}  // namespace extrae::raw
