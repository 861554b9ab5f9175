// The texts of attributes, which are the strings from 1. There may be any number, so they wait on disk. The
// first pass notes each, and the second meets them in the same order.
#pragma once

#include <cstdint>
#include <string>

#include "offline/io/spill_array.h"
#include "offline/io/team.h"
#include "offline/io/text_store.h"
#include "offline/model/definitions.h"

namespace extrae::writers::otf2 {

class Texts {
 public:
  void note(const model::Key& key, const std::string& text);
  // Call once, between the passes. The members' texts follow each other by rank, and the leader gets them
  // all.
  void pool(io::Team& team);
  uint32_t next_string() { return before_own_ + numbers_[next_++]; }

  // Of the whole team.
  uint32_t count() const { return count_; }
  // These two are for the leader.
  std::string text(uint32_t string) const { return store_.text(0, string); }
  size_t longest() const { return store_.longest(); }

 private:
  void send_to_leader(uint32_t sender, io::Team& team);

  io::TextStore store_;
  io::SpillArray<uint32_t> numbers_{size_t{64} << 10};
  uint32_t next_ = 0;
  uint32_t before_own_ = 0;
  uint32_t count_ = 0;
};

}  // namespace extrae::writers::otf2
