// Paraver's values are integers. A type of real numbers is multiplied by a power of ten, which its PRECISION
// in the .pcf undoes.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "offline/classic/trace.h"
#include "offline/io/findings.h"
#include "offline/io/team.h"

namespace extrae::writers::paraver {

using Decimals = std::map<uint32_t, uint32_t>;  // by type

// For each type of real numbers, the fewest that keep its values exact, within 15 digits for the largest, or
// 18 in a key. It replays the trace if there is such a type.
Decimals choose_decimals(classic::Trace& trace);

// Reports what the whole team had to round, under the name `output`.
void replay_in_fixed_point(classic::Trace& trace, const Decimals& decimals, classic::Sink& sink,
                           const std::string& output, io::Team& team, io::Findings& findings);

}  // namespace extrae::writers::paraver
