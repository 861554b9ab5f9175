// When each definition is first needed. They are numbered in that order before any event is written, so the
// members of a team, which see different events, give each the number that one process would.
#pragma once

#include <cstdint>
#include <set>

#include "offline/io/team.h"
#include "offline/write/otf2/references.h"

namespace extrae::writers::otf2 {

class FirstUses {
 public:
  // In order of time. A type of numbers has one definition, and the value 0.
  void add(Type& type, int64_t value, uint64_t time);
  // Every member sees every state.
  void add_state(uint32_t state) { states_.insert(state); }

  // Call once it is known which types are parameters.
  void define_all(References& references, io::Team& team) const;

 private:
  std::set<uint32_t> states_;
  std::set<uint64_t> types_with_unlabelled_values_;
  size_t unlabelled_values_ = 0;
  uint64_t last_time_for_unlabelled_ = UINT64_MAX;  // later ones cannot get a definition of their own
};

}  // namespace extrae::writers::otf2
