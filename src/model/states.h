// The names and colours of thread states. The numbers are those that Paraver's stock views expect.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace extrae::model {

struct StateKind {
  std::string_view name;
  uint32_t colour;  // 0xRRGGBB
};

// Indexed by state.
std::span<const StateKind> standard_states();

}  // namespace extrae::model
