// Extrae's event types for counters.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::modules::counters {

inline constexpr uint32_t kActiveSetType = 41999999;

// A native counter's follows from its name, since PAPI's code for it differs between processes.
uint32_t type_of_counter(int papi_code, std::string_view name);

}  // namespace extrae::modules::counters
