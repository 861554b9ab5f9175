#include "offline/write/otf2/vocabulary.h"

#include <fmt/format.h>

namespace extrae::writers::otf2 {

Type& Vocabulary::add_type(uint32_t id) {
  const auto known = header_.types.find(id);
  const analysis::Shape shape = presentation_.shape_of(id);
  const bool is_copy = known != header_.types.end() && known->second.is_copy;
  const bool is_label =
      known != header_.types.end() && known->second.describes != 0 && shape != analysis::Shape::kCounter;
  return types_[id] = {.id = id,
                       .shape = shape,
                       .known = known != header_.types.end() ? &known->second : nullptr,
                       .is_parameter = is_copy || is_label || shape == analysis::Shape::kInstant};
}

void Vocabulary::name_types() {
  ++uses_of_type_name_[kStateParameterName];
  for (const auto& [id, type] : types_) ++uses_of_type_name_[presentation_.type_name(id)];
}

std::string Vocabulary::name_of(const Type& type) const {
  const std::string name = presentation_.type_name(type.id);
  return uses_of_type_name_.at(name) > 1 ? fmt::format("{} ({})", name, type.id) : name;
}

uint32_t Vocabulary::metric_of(Type& type) {
  if (!type.definition) {
    type.definition = static_cast<uint32_t>(metrics_.size());
    metrics_.push_back(&type);
  }
  return *type.definition;
}

uint32_t Vocabulary::parameter_of(Type& type) {
  if (!type.definition) {
    parameters_.push_back(&type);
    type.definition = kStateParameter + static_cast<uint32_t>(parameters_.size());
  }
  return *type.definition;
}

Label Vocabulary::label_of(Type& type, int64_t value) {
  if (const auto found = type.labels.find(value); found != type.labels.end()) return {found->second};
  if (define_label(type, value)) return {type.labels[value]};
  return {.definition = shared_label_of(type), .is_shared = true};
}

bool Vocabulary::define_label(Type& type, int64_t value) {
  if (type.labels.contains(value)) return true;
  if (!has_label(type, value)) {
    if (unlabelled_values_ == kMostUnlabelledValues) return false;
    ++unlabelled_values_;
  }
  type.labels[value] = add_label(type, presentation_.value_name(type.id, value),
                                 presentation_.source_of(type.id, value), value);
  return true;
}

uint32_t Vocabulary::shared_label_of(Type& type) {
  if (!type.shared_label) type.shared_label = add_label(type, presentation_.type_name(type.id));
  return *type.shared_label;
}

uint32_t Vocabulary::string_of_state(uint32_t state) {
  const auto [entry, is_new] = state_strings_.try_emplace(state);
  if (is_new) entry->second = add_string(presentation_.state_name(state));
  return entry->second;
}

uint32_t Vocabulary::add_label(const Type& type, std::string text, const model::SourceLine* source,
                               int64_t value) {
  if (type.is_parameter) return add_string(std::move(text));
  regions_.push_back({&type, std::move(text), source, value});
  return static_cast<uint32_t>(regions_.size() - 1);
}

uint32_t Vocabulary::add_string(std::string text) {
  strings_.push_back(std::move(text));
  return static_cast<uint32_t>(strings_.size() - 1);
}

}  // namespace extrae::writers::otf2
