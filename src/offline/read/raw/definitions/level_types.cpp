#include "offline/read/raw/definitions/level_types.h"

#include <fmt/format.h>

namespace extrae::raw {

void LevelTypes::assign(uint32_t levels, const std::set<uint32_t>& used,
                        std::map<uint32_t, model::EventType>& types) {
  for (const auto& [original, copy] : copies_) types.erase(copy);
  copies_.clear();
  uint32_t number = kFirstCopy;
  for (uint32_t level = 1; level < levels; ++level) {
    for (const uint32_t type : used) {
      const auto known = types.find(type);
      if (known != types.end() && known->second.is_instant) continue;
      model::EventType copy = known != types.end() ? known->second : model::EventType();
      copy.name = fmt::format("{}, track {} of the row",
                              copy.name.empty() ? fmt::format("Type {}", type) : copy.name, level + 1);
      copy.is_copy = true;
      while (types.contains(number) || used.contains(number)) ++number;
      types[number] = std::move(copy);
      copies_[{level, type}] = number;
    }
  }
}

}  // namespace extrae::raw
