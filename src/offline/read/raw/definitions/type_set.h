// A small set of event types that is asked about every event, and nearly always says no.
#pragma once

#include <bitset>
#include <cstdint>
#include <set>

#include "shared/format/record.h"

namespace extrae::raw {

class TypeSet {
 public:
  void insert(uint32_t type) {
    filter_.set(format::type_entry(type));
    types_.insert(type);
  }
  const std::set<uint32_t>& types() const { return types_; }
  bool contains(uint32_t type) const { return filter_[format::type_entry(type)] && types_.contains(type); }

 private:
  std::bitset<std::tuple_size_v<format::TypeTable>> filter_;
  std::set<uint32_t> types_;
};

}  // namespace extrae::raw
