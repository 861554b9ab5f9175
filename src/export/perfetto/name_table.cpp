#include "export/perfetto/name_table.h"

namespace extrae::exporters::perfetto {

NameId NameTable::add(const Key& key) {
  constexpr size_t kMostNames = 65536;
  if (ids_.size() == kMostNames) {
    ids_.clear();
    packets_.forget_names();
  }
  const std::string name = key.type == kStates
                               ? presentation_.state_name(static_cast<uint32_t>(key.value))
                               : presentation_.value_name(static_cast<uint32_t>(key.type), key.value);
  return ids_[key] = packets_.add_name(name);
}

}  // namespace extrae::exporters::perfetto
