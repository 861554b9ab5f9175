// Names for a module's event types and their values. A name may have 400 bytes.
#pragma once

#include <atomic>
#include <initializer_list>
#include <span>
#include <string_view>

#include "host/modules/support/batch.h"

namespace extrae::modules {

struct ValueName {
  uint64_t value;
  std::string_view name;
};

inline void name_value(uint32_t type, uint64_t value, std::string_view name) {
  Batch<64>()
      .add(format::Tag::kValueLabel, 0, format::bytes_of(format::ValueLabel{value, type, 0}),
           std::as_bytes(std::span(name)))
      .define();
}

[[gnu::noinline]] inline void name_type(uint32_t type, std::string_view name,
                                        std::initializer_list<ValueName> values = {}) {
  Batch<64>()
      .add(format::Tag::kTypeLabel, 0, format::bytes_of(format::TypeLabel{type}),
           std::as_bytes(std::span(name)))
      .define();
  for (const ValueName& value : values) name_value(type, value.value, value.name);
}

// Gives the type its name at its first use, so that a trace lists only those that it has.
template <uint32_t Type>
uint32_t named(const char* name) {
  constinit static std::atomic<bool> is_named{false};  // relaxed: threads that race give the same name
  if (!is_named.load(std::memory_order_relaxed)) [[unlikely]] {
    name_type(Type, name);
    is_named.store(true, std::memory_order_relaxed);
  }
  return Type;
}

// A type whose values nest, each until a 0.
inline void name_nesting_type(uint32_t type, std::string_view name, std::initializer_list<ValueName> values) {
  name_type(type, name, values);
  Batch<1>().add(format::Tag::kStackedType, type).define();
}

// A type whose values are quantities.
inline void define_quantity(uint32_t type, std::string_view name) {
  name_type(type, name);
  Batch<4>().add(format::Tag::kMetric, 0, format::bytes_of(format::Metric{type, 0})).define();
}

}  // namespace extrae::modules
