// What the names of outputs say.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::config {

struct NameFacts {
  uint32_t pid;
  std::string_view host;
  uint64_t start_wall_ns;
};

// Replaces %p, %h, %t and %%. Any other percent sign stays. Signal-safe.
void expand_names(std::string_view names, const NameFacts& facts, platform::Path& expanded);

// Whether its format needs only totals.
constexpr bool can_show_profile(std::string_view output) {
  return output.ends_with(".html") || output.ends_with(".folded") || output.ends_with(".extrae");
}

}  // namespace extrae::config
