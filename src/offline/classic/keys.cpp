#include "offline/classic/keys.h"

#include <algorithm>
#include <array>
#include <bit>

#include "offline/model/open_slices.h"

namespace extrae::classic {

namespace {

struct OwnKey {
  uint32_t type;
  const char* name;
  model::Key::Meaning meaning;
  uint32_t described;
};

constexpr auto kOwnKeys = std::to_array<OwnKey>({
    {kSpanKey, "span", model::Key::Meaning::kSpan, format::kRegionType},
    {kParentSpanKey, "for_span", model::Key::Meaning::kForSpan, format::kRegionType},
    {kWorkSpanKey, "for_span", model::Key::Meaning::kForSpan, format::kSpanWorkType},
    {kQueuedKey, "queued_ns", model::Key::Meaning::kQueuedTime, format::kRegionType},
    {kFiberIdKey, "fiber", model::Key::Meaning::kFiber, kAnyType},
    {kFiberNameKey, "fiber", model::Key::Meaning::kFiber, kAnyType},
});

}  // namespace

int64_t real_of_fixed_point(int64_t value, uint32_t decimals) {
  double power = 1;
  for (; decimals > 0; --decimals) power *= 10;
  return std::bit_cast<int64_t>(static_cast<double>(value) / power);
}

EventType key_type(std::string name, model::ValueType value_type, uint32_t described) {
  EventType type{.name = std::move(name), .values = {}, .shape = Shape::kCounter};
  if (value_type == model::ValueType::kText)
    type.shape = described == format::kMarkType ? Shape::kInstant : Shape::kSlices;
  type.is_real = value_type == model::ValueType::kReal;
  type.is_key = true;
  type.describes = described;
  return type;
}

std::optional<EventType> own_key_type(uint32_t type) {
  const auto* key = std::ranges::find(kOwnKeys, type, &OwnKey::type);
  if (key == kOwnKeys.end()) return std::nullopt;
  return key_type(key->name, type == kFiberNameKey ? model::ValueType::kText : model::ValueType::kInteger,
                  key->described);
}

model::Key::Meaning own_key_meaning(uint32_t type) {
  const auto* key = std::ranges::find(kOwnKeys, type, &OwnKey::type);
  return key != kOwnKeys.end() ? key->meaning : model::Key::Meaning::kNone;
}

bool is_own_key_name(std::string_view name) {
  return name == model::unmeasured_key().name ||
         std::ranges::any_of(kOwnKeys, [&](const OwnKey& key) { return name == key.name; });
}

bool key_lasts(const EventType& key) {
  return key.describes != format::kMarkType && key.describes != kAnyType;
}

}  // namespace extrae::classic
