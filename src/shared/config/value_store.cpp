#include "shared/config/value_store.h"

#include <utility>

namespace extrae::config {

std::optional<std::string_view> ValueStore::find(Setting setting, Origin origin) const {
  const Place place = places_[index_of(setting, origin)];
  if (place.size == 0) return std::nullopt;
  return std::string_view(texts_.data() + place.offset, place.size - 1);
}

bool ValueStore::put(Setting setting, Origin origin, std::string_view value) {
  if (find(setting, origin) == value) return true;
  erase(setting, origin);
  if (value.size() >= kCapacity - used_) return false;
  const Place place{.offset = used_, .size = static_cast<uint16_t>(value.size() + 1)};
  *std::ranges::copy(value, texts_.data() + used_).out = '\0';
  used_ += place.size;
  places_[index_of(setting, origin)] = place;
  return true;
}

void ValueStore::erase(Setting setting, Origin origin) {
  const Place gone = std::exchange(places_[index_of(setting, origin)], {});
  if (gone.size == 0) return;
  std::copy(texts_.data() + gone.offset + gone.size, texts_.data() + used_, texts_.data() + gone.offset);
  for (Place& place : places_) {
    if (place.offset > gone.offset) place.offset -= gone.size;
  }
  used_ -= gone.size;
}

void ValueStore::erase_all(Origin origin) {
  for (const SettingInfo& entry : kSettings) erase(setting_of(entry), origin);
}

}  // namespace extrae::config
