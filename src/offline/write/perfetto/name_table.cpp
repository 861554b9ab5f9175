#include "offline/write/perfetto/name_table.h"

namespace extrae::writers::perfetto {

NameId NameTable::add(const Key& key) {
  constexpr size_t kMostNames = 65536;
  if (ids_.size() == kMostNames) {
    ids_.clear();
    packets_.forget_names();
  }
  if (key.type == kStates)
    return ids_[key] = packets_.add_name(presentation_.state_name(static_cast<uint32_t>(key.value)));
  const auto type = static_cast<uint32_t>(key.type);
  return ids_[key] = packets_.add_name(presentation_.value_name(type, key.value),
                                       presentation_.source_of(type, key.value));
}

}  // namespace extrae::writers::perfetto
