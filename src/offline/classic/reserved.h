// What Extrae's reserved event types and ours mean, which neither a raw file nor a .pcf says.
#pragma once

#include "offline/classic/types.h"
#include "shared/format/catalogue.h"

namespace extrae::classic {

// It comes just before an event that ends a slice whose true beginning or end was not recorded.
inline constexpr Event kUnmeasured{format::kUnmeasuredType, 1};

// It is a counter, like those of lost records, so that no reader takes it for one of the program's marks.
inline EventType unmeasured_type() {
  return {.name = "Unmeasured slice ends here", .values = {}, .shape = Shape::kCounter, .is_built_in = true};
}

// These say how to read the events beside them, and are no part of the model.
constexpr bool is_marker(uint32_t type) {
  return type == kUnmeasured.type || type == format::kVirtualThreadType;
}

// It has no events. Its labels are the regions' source lines, for which Paraver has no other place.
inline constexpr uint32_t kRegionLineType = format::kRegionType + format::kLineTypeOffset;

inline constexpr const char* kSystemLineName = "Caller line in system code";

model::Origin origin_of(uint32_t type);
bool is_minor(uint32_t type);
std::optional<Shape> reserved_shape(uint32_t type);
model::Paradigm paradigm_of(uint32_t type);

// With a value of 0, the role that all regions of the type have unless they have their own.
model::Role role_of(Event region);
// No higher value has a role of its own.
inline constexpr int64_t kLastValueWithRole = 400;

// Sets the meaning, and whether it is an increase.
void describe_metric(uint32_t type, model::Metric& metric);

struct AttributeRule {
  static constexpr uint32_t kAnyCall = kAnyType - 1;

  uint32_t owner = 0;  // a type, kAnyType or kAnyCall; 0 if the type is no attribute
  model::Key::Meaning meaning = model::Key::Meaning::kNone;
  bool lasts = false;
  const char* identifier = "";
  uint32_t level = 0;
};

AttributeRule attribute_rule(uint32_t type, const Types& types);

}  // namespace extrae::classic
