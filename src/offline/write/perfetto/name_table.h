// The names of slices. Each is written at its first use, and is a small number from then on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "offline/model/presentation.h"
#include "offline/write/perfetto/packet_writer.h"

namespace extrae::writers::perfetto {

// Use an id before asking for the next one: the table starts afresh when it is full, since a type may have
// as many values as events.
class NameTable {
 public:
  NameTable(const analysis::Presentation& presentation, PacketWriter& packets)
      : presentation_(presentation), packets_(packets) {}

  NameId of_value(uint32_t type, int64_t value) { return find({type, value}); }
  NameId of_state(uint32_t state) { return find({kStates, state}); }

 private:
  static constexpr uint64_t kStates = uint64_t{1} << 32;  // in place of a type

  struct Key {
    uint64_t type;
    int64_t value;
    bool operator==(const Key&) const = default;
  };

  struct Hash {
    size_t operator()(const Key& key) const noexcept {
      return key.type * 0x9E3779B97F4A7C15 + static_cast<uint64_t>(key.value);
    }
  };

  NameId find(const Key& key) {
    const auto known = ids_.find(key);
    return known != ids_.end() ? known->second : add(key);
  }

  NameId add(const Key& key);

  const analysis::Presentation& presentation_;
  PacketWriter& packets_;
  std::unordered_map<Key, NameId, Hash> ids_;
};

}  // namespace extrae::writers::perfetto
