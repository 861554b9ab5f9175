// An argument of a slice, from an event that describes it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace extrae::writers::perfetto {

struct SliceArgument {
  std::string_view name;
  std::variant<int64_t, double, std::string> value;
};

}  // namespace extrae::writers::perfetto
