// What each origin says about each setting, packed into one buffer. All zeros is the empty store.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "shared/config/setting_table.h"

namespace extrae::config {

// Where a value came from. A later origin wins.
enum class Origin : uint8_t { kDefault, kXml, kEnvironment, kProperty, kSession };

class ValueStore {
 public:
  static constexpr size_t kCapacity = size_t{32} * 1024;

  // The text ends with a NUL, and lasts until the next change.
  std::optional<std::string_view> find(Setting setting, Origin origin) const;
  // False if there is no room. `value` must not point into the store.
  bool put(Setting setting, Origin origin, std::string_view value);
  void erase(Setting setting, Origin origin);
  void erase_all(Origin origin);

 private:
  struct Place {
    uint16_t offset;
    uint16_t size;  // with the NUL; 0 if there is no value
  };
  static constexpr size_t kOrigins = 4;
  static size_t index_of(Setting setting, Origin origin) {
    return static_cast<size_t>(setting) * kOrigins + static_cast<size_t>(origin) - 1;
  }

  std::array<Place, kSettings.size() * kOrigins> places_{};
  uint16_t used_ = 0;
  std::array<char, kCapacity> texts_{};
};

}  // namespace extrae::config
