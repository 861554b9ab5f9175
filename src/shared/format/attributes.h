// The numbers in records of attributes and spans.
#pragma once

#include <cstdint>

namespace extrae::format {

// Keys that the format gives a meaning, and that no record defines.
inline constexpr uint32_t kForSpanKey = 1;  // the number of the span that a slice works for, or is a part of
inline constexpr uint32_t kQueuedKey = 2;   // how many ns a task waited in an executor
inline constexpr uint32_t kFirstProgramKey = 8;
inline constexpr uint32_t kMostKeys = 4000;
inline constexpr uint32_t kSharedKey = kFirstProgramKey + kMostKeys;  // of those that found no room

// The operand of a kSmallAttribute.
inline constexpr unsigned kSmallValueBits = 24;
constexpr bool is_small(uint32_t key, uint64_t value) {
  return key < 1U << (32 - kSmallValueBits) && value < 1U << kSmallValueBits;
}
constexpr uint32_t small_attribute(uint32_t key, uint64_t value) {
  return key << kSmallValueBits | static_cast<uint32_t>(value);
}
constexpr uint32_t small_key(uint32_t operand) { return operand >> kSmallValueBits; }
constexpr uint32_t small_value(uint32_t operand) { return operand & ((1U << kSmallValueBits) - 1); }

// A span is a fiber with one call on it. Its id has this top byte, then its region, then its number.
inline constexpr uint64_t kSpanPrefix = 0xE5;
inline constexpr unsigned kSpanNumberBits = 38;
inline constexpr unsigned kSpanRegionBits = 18;

constexpr uint64_t span_number(uint64_t span) { return span & ((uint64_t{1} << kSpanNumberBits) - 1); }
constexpr uint32_t span_region(uint64_t span) {
  return static_cast<uint32_t>(span >> kSpanNumberBits) & ((1U << kSpanRegionBits) - 1);
}
constexpr uint64_t span_track(uint32_t region, uint64_t number) {
  return (kSpanPrefix << kSpanRegionBits | region) << kSpanNumberBits | span_number(number);
}
constexpr bool is_span(uint64_t track) { return track >> (kSpanNumberBits + kSpanRegionBits) == kSpanPrefix; }

}  // namespace extrae::format
