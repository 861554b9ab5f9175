// The types of the attributes that programs give, and of ours for spans and fibers. Such a value belongs to
// the innermost slice of the type that it describes, may be 0, and replaces an earlier one. After the end of
// that slice, in the same record, it returns to the value of the slices around it or to 0.
#pragma once

#include <optional>
#include <string>

#include "offline/classic/types.h"
#include "shared/format/catalogue.h"

namespace extrae::classic {

inline constexpr uint32_t kSpanKey = format::kSpanWorkType + 1;
inline constexpr uint32_t kParentSpanKey = format::kSpanWorkType + 2;
inline constexpr uint32_t kWorkSpanKey = format::kSpanWorkType + 3;
inline constexpr uint32_t kQueuedKey = format::kSpanWorkType + 4;
inline constexpr uint32_t kFiberIdKey = format::kSpanWorkType + 5;
inline constexpr uint32_t kFiberNameKey = format::kSpanWorkType + 6;

// In a .prv it follows a real value that the decimals of its type have changed, and has the double's bits.
inline constexpr uint32_t kExactRealType = format::kSpanWorkType + 7;
// The bits of the double that a .prv's value stands for without that.
int64_t real_of_fixed_point(int64_t value, uint32_t decimals);

// `described` is the type of regions, of work or of marks, or kAnyType.
EventType key_type(std::string name, model::ValueType value_type, uint32_t described);

// Empty unless it is one of the keys above.
std::optional<EventType> own_key_type(uint32_t type);
model::Key::Meaning own_key_meaning(uint32_t type);
bool is_own_key_name(std::string_view name);

// Whether its values return where their slices end.
bool key_lasts(const EventType& key);

}  // namespace extrae::classic
