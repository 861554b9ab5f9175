// The names of slices, and the names and labels of their arguments. Each is written at its first use, and is
// a small number from then on.
#pragma once

#include <unordered_map>

#include "offline/model/trace.h"
#include "offline/write/perfetto/packet_writer.h"

namespace extrae::writers::perfetto {

// The table starts afresh when it is full, since a category may have as many regions as slices. So ask for an
// event's name before its arguments, and use them before the next name.
class NameTable {
 public:
  NameTable(const model::Header& header, PacketWriter& packets) : header_(header), packets_(packets) {}

  NameId of_region(model::Region region) { return find({region.category, region.id}); }
  NameId of_state(uint32_t state) { return find({nullptr, state}); }
  std::span<const Argument> arguments_for(model::Attributes attributes);

 private:
  struct Hash {
    size_t operator()(const model::Label& label) const noexcept {
      return reinterpret_cast<uintptr_t>(label.definition) * 0x9E3779B97F4A7C15 +
             static_cast<uint64_t>(label.id);
    }
  };

  NameId find(const model::Label& name) {
    const auto known = names_.find(name);
    return known != names_.end() ? known->second : add(name);
  }
  NameId add(const model::Label& name);

  const model::Header& header_;
  PacketWriter& packets_;
  std::unordered_map<model::Label, NameId, Hash> names_;  // a state has no definition
  std::unordered_map<model::Label, TextId, Hash> labels_;
  std::unordered_map<const model::Key*, TextId> keys_;
  std::vector<Argument> arguments_;
};

}  // namespace extrae::writers::perfetto
