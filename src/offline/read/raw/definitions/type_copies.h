// Tracks that are on one row at once would end each other's values. So each position after the first has its
// own copy of every type that tracks use, except marks, which end nothing and may have very many labels.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "offline/classic/trace.h"

namespace extrae::raw {

class TypeCopies {
 public:
  // Above the numbers of Extrae_define_type, and below 2^31, which Paraver reads as negative.
  static constexpr uint32_t kFirstCopy = 2'000'000'000;

  // Adds the copies to `types`, in place of those of the previous call.
  void assign(uint32_t positions, const std::set<uint32_t>& used, classic::Types& types);

  uint32_t type_on(uint32_t position, uint32_t type) const {
    const auto copy = copies_.find({position, type});
    return copy == copies_.end() ? type : copy->second;
  }

 private:
  std::map<std::pair<uint32_t, uint32_t>, uint32_t> copies_;  // by position and type
};

}  // namespace extrae::raw
