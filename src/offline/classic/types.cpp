#include "offline/classic/types.h"

#include <algorithm>
#include <utility>

#include "offline/classic/reserved.h"
#include "offline/io/text_store.h"

namespace extrae::classic {

const EventType& Types::operator[](uint32_t type) const {
  static const EventType unknown;
  const auto found = known.find(type);
  return found != known.end() ? found->second : unknown;
}

std::string Types::name_of(uint32_t type) const {
  const std::string& name = (*this)[type].name;
  return name.empty() ? "Type " + std::to_string(type) : name;
}

std::optional<std::string> Types::text_of(Event event) const {
  if (texts == nullptr || event.value < 1) return std::nullopt;
  const uint32_t group = texts->count(event.type) > 0 ? event.type : (*this)[event.type].copy_of;
  if (group == 0 || std::cmp_greater(event.value, texts->count(group))) return std::nullopt;
  return texts->text(group, static_cast<uint32_t>(event.value));
}

std::optional<Shape> Types::choice_for(uint32_t type) const {
  if ((*this)[type].is_key) return std::nullopt;
  const auto width = [](const ShapeChoice& choice) { return choice.last_type - choice.first_type; };
  const ShapeChoice* narrowest = nullptr;
  for (const ShapeChoice& choice : choices) {
    if (type < choice.first_type || type > choice.last_type) continue;
    if (narrowest == nullptr || width(choice) <= width(*narrowest)) narrowest = &choice;
  }
  return narrowest != nullptr ? std::optional(narrowest->shape) : std::nullopt;
}

Shape Types::shape_of(uint32_t type) const {
  const EventType& facts = (*this)[type];
  if (facts.is_real) return Shape::kCounter;
  for (const std::optional<Shape> shape : {choice_for(type), facts.shape, reserved_shape(type)}) {
    if (shape) return *shape;
  }
  const auto is_labelled = [](const auto& entry) { return entry.first != 0 && !entry.second.empty(); };
  return std::ranges::any_of(facts.values, is_labelled) ? Shape::kSlices : Shape::kCounter;
}

bool Types::is_described(uint32_t type) const {
  const EventType& facts = (*this)[type];
  return facts.shape == Shape::kCounter || facts.is_real || facts.decimals > 0 ||
         origin_of(type) != model::Origin::kProgram || facts.values.size() > facts.values.count(0);
}

void Types::apply(const Overrides& overrides, model::Header& header) {
  choices = overrides.shapes;
  for (const auto& [number, given] : overrides.labels) {
    EventType& type = known[number];
    if (!given.name.empty()) type.name = given.name;
    if (given.decimals > 0) type.decimals = given.decimals;
    for (const auto& [value, label] : given.values) type.values[value] = label;
  }
  for (const auto& [number, given] : overrides.states) {
    model::StateKind& state = header.states[number];
    if (!given.name.empty()) state.name = given.name;
    if (given.colour) state.colour = given.colour;
  }
}

}  // namespace extrae::classic
