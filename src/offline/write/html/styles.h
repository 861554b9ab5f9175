// How the page shows each definition. States count as one more.
#pragma once

#include <deque>
#include <unordered_map>

#include "offline/model/definitions.h"

namespace extrae::writers::html {

// A key whose values are texts has that of slices.
enum class Shape : uint8_t { kStates, kSlices, kInstants, kCounter };

struct Style {
  uint32_t index = 0;  // in Styles::all
  const model::Definition* definition = nullptr;
  Shape shape = Shape::kStates;
  uint32_t track = 0;  // the index of the style whose track it is drawn on
};

class Styles {
 public:
  static constexpr uint32_t kStates = 0;

  // It stays where it is.
  const Style& of(const model::Definition& definition) {
    const auto known = by_definition_.find(&definition);
    return known != by_definition_.end() ? *known->second : add(definition);
  }
  const std::deque<Style>& all() const { return styles_; }

 private:
  const Style& add(const model::Definition& definition);

  std::deque<Style> styles_{Style()};
  std::unordered_map<const model::Definition*, const Style*> by_definition_;
};

}  // namespace extrae::writers::html
