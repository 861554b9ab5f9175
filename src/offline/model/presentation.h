// Paraver leaves it to each view what a type's values mean. Other formats must be told.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::analysis {

enum class Shape : uint8_t {
  kSlices,   // a value lasts until the next one, and 0 is none
  kNested,   // a value lasts until its matching 0, with later ones inside it
  kCounter,  // a quantity
  kInstant,  // a moment with a label
};

struct ShapeChoice {
  uint32_t first_type;
  uint32_t last_type;
  Shape shape;
};

// It looks things up in maps, so keep its answers rather than ask for each event.
class Presentation {
 public:
  // The header must outlive it. Of several choices for a type, the narrowest stands.
  Presentation(const model::Header& header, std::vector<ShapeChoice> choices)
      : header_(header), choices_(std::move(choices)) {}

  // Real numbers are a counter. Otherwise, unless chosen: what the type is declared to be, or else slices if
  // any non-zero value has a label, or else a counter.
  Shape shape_of(uint32_t type) const;

  // These are never empty. A value without a label is named after its type, as in "Phase 7". So is one
  // labelled "Begin", which in Paraver is read under the name of its type.
  std::string type_name(uint32_t type) const;
  std::string value_name(uint32_t type, int64_t value) const;
  std::string state_name(uint32_t state) const;

  // Null if it is not known.
  const model::SourceLine* source_of(uint32_t type, int64_t value) const;

 private:
  const model::Header& header_;
  std::vector<ShapeChoice> choices_;
};

}  // namespace extrae::analysis
