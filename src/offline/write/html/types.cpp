#include "offline/write/html/types.h"

namespace extrae::writers::html {

// NOLINTNEXTLINE(misc-no-recursion): a type is known before it asks for another
const Type& Types::add(const model::Definition& definition) {
  const auto index = static_cast<uint32_t>(types_.size());
  Type& type = types_.emplace_back(Type{index, &definition, Shape::kSlices, index});
  by_definition_.of(&definition) = &type;
  if (definition.kind != model::Definition::Kind::kCategory) {
    if (definition.kind == model::Definition::Kind::kMetric ||
        definition.value_type != model::ValueType::kText)
      type.shape = Shape::kCounter;
  } else if (const auto& category = static_cast<const model::Category&>(definition); category.has_instants) {
    type.shape = Shape::kInstants;
  } else if (category.track != nullptr && !category.track->has_instants) {
    type.track = of(*category.track).track;
  }
  return type;
}

}  // namespace extrae::writers::html
