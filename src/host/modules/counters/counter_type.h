// Extrae's event types for counters.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::modules::counters {

// A native counter's follows from its name, since PAPI's code for it differs between processes.
uint32_t type_of_counter(int papi_code, std::string_view name);

}  // namespace extrae::modules::counters
