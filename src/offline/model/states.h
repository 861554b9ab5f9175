// The states of a thread. They have the numbers, names and colours that Paraver's stock views expect.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "shared/format/states.h"

namespace extrae::model {

using format::kNotCreatedState;
using format::kQueuedState;
using format::kRunningState;

// Idle, in a blocking call of communication, or synchronising.
constexpr bool is_waiting_state(uint32_t state) {
  return state == 0 || (state >= 2 && state <= 9) || state == 13 || state == 16;
}

struct StateKind {
  std::string name;
  std::optional<uint32_t> colour;  // 0xRRGGBB
};

std::map<uint32_t, StateKind> standard_states();

}  // namespace extrae::model
