// Numbers and names as people read them.
#pragma once

#include <cstdint>
#include <string>

#include "offline/analyse/tables/table.h"

namespace extrae::report {

// "815 ns", "2.08 ms", "3m 05s"
std::string human_time(uint64_t nanoseconds);

// "80%", and "1.20 s (80%)"
std::string human_share(uint64_t part, uint64_t whole);
std::string time_and_share(uint64_t time, uint64_t whole);

// Text comes back as it is, and an empty cell as nothing.
std::string human_text(const Cell& cell, Unit unit);

// Without the unit that its values show: "inclusive" for "inclusive_ns".
std::string human_heading(const Column& column);

}  // namespace extrae::report
