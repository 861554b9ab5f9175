#include "offline/read/raw/definitions/type_copies.h"

#include <fmt/format.h>

#include "shared/format/catalogue.h"

namespace extrae::raw {

void TypeCopies::assign(uint32_t positions, const std::set<uint32_t>& used, classic::Types& types) {
  for (const auto& [original, copy] : copies_) types.known.erase(copy);
  copies_.clear();
  uint32_t number = kFirstCopy;
  for (uint32_t position = 1; position < positions; ++position) {
    for (const uint32_t type : used) {
      if (types[type].shape == classic::Shape::kInstant || types[type].describes == format::kMarkType)
        continue;
      while (types.known.contains(number) || used.contains(number)) ++number;
      classic::EventType& copy = types.known[number] = types[type];
      if (!copy.is_key) copy.name = fmt::format("{}, track {} of the row", types.name_of(type), position + 1);
      copy.copy_of = type;
      copies_[{position, type}] = number;
    }
  }
  // An attribute describes the slice of its own track.
  for (const auto& [original, copy] : copies_) {
    uint32_t& described = types.known[copy].describes;
    described = type_on(original.first, described);
  }
}

}  // namespace extrae::raw
