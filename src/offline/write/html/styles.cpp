#include "offline/write/html/styles.h"

namespace extrae::writers::html {

// NOLINTNEXTLINE(misc-no-recursion): a style is known before it asks for another
const Style& Styles::add(const model::Definition& definition) {
  const auto index = static_cast<uint32_t>(styles_.size());
  Style& style = styles_.emplace_back(Style{index, &definition, Shape::kSlices, index});
  by_definition_[&definition] = &style;
  if (definition.kind != model::Definition::Kind::kCategory) {
    if (definition.kind == model::Definition::Kind::kMetric ||
        definition.value_type != model::ValueType::kText)
      style.shape = Shape::kCounter;
  } else if (const auto& category = static_cast<const model::Category&>(definition); category.has_instants) {
    style.shape = Shape::kInstants;
  } else if (category.track != nullptr) {
    style.track = of(*category.track).track;
  }
  return style;
}

}  // namespace extrae::writers::html
