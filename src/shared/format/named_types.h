// Event types and counters whose numbers follow from their names. There are more names than numbers, so one
// that finds its number taken gets the next that is free. The runtime settles that within a process, and the
// merger between processes, by the same rule.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/format/checksum.h"

namespace extrae::format {

inline constexpr uint32_t kFirstNamedType = 1'000'000'000;
inline constexpr uint32_t kNamedTypeCount = 1'000'000'000;

struct NamedType {     // texts: name, unit
  uint64_t key;        // a hash of all that tells it from other types, except the unit
  uint32_t type;       // its number in this file
  uint32_t preferred;  // the number that follows from its name
};

// All zeros while the number is free.
struct TypeOwner {
  uint64_t key;
  uint64_t unit;  // a hash, or 0 until a unit is given
};

// Returns the type's number. A counter without a unit is the first counter of its name. owner_of(number)
// gives a TypeOwner*, or null if there is no memory for one.
template <typename OwnerOf>
uint32_t claim_number(const NamedType& wanted, std::string_view unit, OwnerOf owner_of) {
  const TypeOwner claim{wanted.key | 1, unit.empty() ? 0 : hash(unit) | 1};
  for (uint32_t offset = wanted.preferred - kFirstNamedType;; ++offset) {
    const uint32_t number = kFirstNamedType + offset % kNamedTypeCount;
    TypeOwner* owner = owner_of(number);
    if (owner == nullptr) return number;
    if (owner->key == 0) owner->key = claim.key;
    if (owner->key != claim.key) continue;
    if (owner->unit == 0) owner->unit = claim.unit;
    if (claim.unit == 0 || owner->unit == claim.unit) return number;
  }
}

}  // namespace extrae::format
