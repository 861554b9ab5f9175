// How the page shows each definition. States count as one more.
#pragma once

#include <deque>

#include "offline/model/bounded_map.h"
#include "offline/model/definitions.h"

namespace extrae::writers::html {

// A key whose values are texts has that of slices.
enum class Shape : uint8_t { kStates, kSlices, kInstants, kCounter };

struct Type {
  uint32_t index = 0;  // in Types::all
  const model::Definition* definition = nullptr;
  Shape shape = Shape::kStates;
  uint32_t track = 0;  // the index of the type whose track it is drawn on
};

class Types {
 public:
  static constexpr uint32_t kStates = 0;

  // It stays where it is.
  // NOLINTNEXTLINE(misc-no-recursion): see add
  const Type& of(const model::Definition& definition) {
    const Type* known = by_definition_[by_definition_.find(&definition)];
    return known != nullptr ? *known : add(definition);
  }
  const std::deque<Type>& all() const { return types_; }

 private:
  const Type& add(const model::Definition& definition);

  std::deque<Type> types_{Type()};
  model::BoundedMap<const model::Definition*, const Type*> by_definition_{SIZE_MAX};
};

}  // namespace extrae::writers::html
