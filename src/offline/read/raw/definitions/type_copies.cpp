#include "offline/read/raw/definitions/type_copies.h"

#include <fmt/format.h>

namespace extrae::raw {

void TypeCopies::assign(uint32_t positions, const std::set<uint32_t>& used,
                        std::map<uint32_t, classic::EventType>& types) {
  for (const auto& [original, copy] : copies_) types.erase(copy);
  copies_.clear();
  uint32_t number = kFirstCopy;
  for (uint32_t position = 1; position < positions; ++position) {
    for (const uint32_t type : used) {
      const auto known = types.find(type);
      if (known != types.end() && known->second.shape == classic::Shape::kInstant) continue;
      classic::EventType copy = known != types.end() ? known->second : classic::EventType();
      copy.name = fmt::format("{}, track {} of the row",
                              copy.name.empty() ? fmt::format("Type {}", type) : copy.name, position + 1);
      copy.copy_of = type;
      while (types.contains(number) || used.contains(number)) ++number;
      types[number] = std::move(copy);
      copies_[{position, type}] = number;
    }
  }
  // An attribute describes the slice of its own track.
  for (const auto& [original, copy] : copies_) {
    uint32_t& described = types[copy].describes;
    described = type_on(original.first, described);
  }
}

}  // namespace extrae::raw
