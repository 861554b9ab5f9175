// The names and colours of thread states. The numbers are those that Paraver's stock views expect.
#pragma once

#include <cstdint>
#include <map>

#include "offline/model/trace.h"

namespace extrae::model {

inline constexpr uint32_t kNotCreatedState = 2;

std::map<uint32_t, StateKind> standard_states();

}  // namespace extrae::model
