// A slice is drawn with two ends even if one was never recorded, or lies outside a cut. An event of this type
// then comes just before the one that ends it, in the same record. Its length is no duration of a call, and
// belongs in no statistic of those.
#pragma once

#include <cstddef>
#include <span>

#include "offline/model/trace.h"
#include "shared/format/catalogue.h"

namespace extrae::model {

inline constexpr Event kUnmeasured{format::kUnmeasuredType, 1};

// It is a counter, like those of lost records, so that no reader takes it for one of the program's marks.
inline EventType unmeasured_type() {
  return {.name = "Unmeasured slice ends here", .values = {}, .is_built_in = true, .is_counter = true};
}

// Of the slice, if any, that the event at `index` ends.
inline bool is_measured(std::span<const Event> record, size_t index) {
  return index == 0 || record[index - 1].type != kUnmeasured.type;
}

}  // namespace extrae::model
