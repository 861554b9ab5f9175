// Names for a module's event types.
#pragma once

#include <span>
#include <string_view>

#include "modules/support/batch.h"

namespace extrae::modules {

// A type whose values are quantities. The name may have 400 bytes.
inline void define_quantity(uint32_t type, std::string_view name) {
  Batch<64>()
      .add(format::Tag::kTypeLabel, 0, format::bytes_of(format::TypeLabel{type}),
           std::as_bytes(std::span(name)))
      .add(format::Tag::kMetric, 0, format::bytes_of(format::Metric{type, 0}))
      .define();
}

}  // namespace extrae::modules
