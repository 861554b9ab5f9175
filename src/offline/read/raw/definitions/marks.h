// The texts of marks as labelled values of their types.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/read/raw/definitions/labels.h"

namespace extrae::raw {

class Marks {
 public:
  // A text always gets the same answer. Each type's values count from 1.
  int64_t value_for(uint32_t type, std::string_view text);

  void add_labels(Labels& labels) const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };
  using Values = std::unordered_map<std::string, int64_t, Hash, std::equal_to<>>;

  std::map<uint32_t, Values> types_;
};

}  // namespace extrae::raw
