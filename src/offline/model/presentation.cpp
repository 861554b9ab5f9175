#include "offline/model/presentation.h"

#include <algorithm>

#include "shared/format/catalogue.h"

namespace extrae::analysis {

Shape Presentation::shape_of(uint32_t type) const {
  const auto known = header_.types.find(type);
  if (known != header_.types.end() && known->second.is_real) return Shape::kCounter;
  const auto width = [](const ShapeChoice& choice) { return choice.last_type - choice.first_type; };
  const ShapeChoice* narrowest = nullptr;
  for (const ShapeChoice& choice : choices_) {
    if (type < choice.first_type || type > choice.last_type) continue;
    if (narrowest == nullptr || width(choice) <= width(*narrowest)) narrowest = &choice;
  }
  if (narrowest != nullptr) return narrowest->shape;
  if (known == header_.types.end() || known->second.is_counter) return Shape::kCounter;
  if (known->second.is_instant) return Shape::kInstant;
  if (known->second.is_stacked) return Shape::kNested;
  // Extrae's "Tracing" is 0 during a pause and never set before one, so as slices it would show the opposite.
  if (type == format::kTracingType) return Shape::kCounter;
  const auto is_labelled = [](const auto& entry) { return entry.first != 0 && !entry.second.empty(); };
  return std::ranges::any_of(known->second.values, is_labelled) ? Shape::kSlices : Shape::kCounter;
}

std::string Presentation::type_name(uint32_t type) const {
  const auto known = header_.types.find(type);
  return known != header_.types.end() && !known->second.name.empty() ? known->second.name
                                                                     : "Type " + std::to_string(type);
}

std::string Presentation::value_name(uint32_t type, int64_t value) const {
  if (const auto known = header_.types.find(type); known != header_.types.end()) {
    const auto label = known->second.values.find(value);
    if (label != known->second.values.end() && !label->second.empty()) {
      return label->second == "Begin" && !known->second.has_literal_labels ? type_name(type) : label->second;
    }
  }
  return type_name(type) + " " + std::to_string(value);
}

const model::SourceLine* Presentation::source_of(uint32_t type, int64_t value) const {
  const auto known = header_.types.find(type);
  if (known == header_.types.end()) return nullptr;
  const auto source = known->second.sources.find(value);
  return source == known->second.sources.end() ? nullptr : &source->second;
}

std::string Presentation::state_name(uint32_t state) const {
  const auto known = header_.states.find(state);
  return known != header_.states.end() && !known->second.name.empty() ? known->second.name
                                                                      : "State " + std::to_string(state);
}

}  // namespace extrae::analysis
