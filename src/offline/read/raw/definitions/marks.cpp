#include "offline/read/raw/definitions/marks.h"

#include "shared/format/catalogue.h"

namespace extrae::raw {

int64_t Marks::value_for(uint32_t type, std::string_view text) {
  Values& values = types_[type];
  if (const auto known = values.find(text); known != values.end()) return known->second;
  return values.emplace(text, std::ssize(values) + 1).first->second;
}

void Marks::add_labels(Labels& labels) const {
  for (const auto& [type, values] : types_) {
    if (type == format::kMarkType) labels.name_type(type, "Mark");
    labels.type(type).declare(classic::Shape::kInstant);
    labels.type(type).has_literal_labels = true;
    for (const auto& [text, value] : values)
      labels.name_value(type, value, text.empty() ? "(no text)" : text);
  }
}

}  // namespace extrae::raw
