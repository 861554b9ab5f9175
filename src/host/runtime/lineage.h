// Which process this is and whom it descends from. By these keys the merger finds the parent of a child
// that was started without its parent's environment.
#pragma once

#include <array>
#include <cstdint>

#include "shared/format/file_header.h"

namespace extrae::runtime {

class Lineage {
 public:
  // Call early: ancestors that have exited can no longer be seen.
  void discover();
  void after_fork();
  void describe(format::FileHeader& header);
  uint64_t own_key();

 private:
  uint64_t key_seed_ = 0;
  uint64_t own_key_ = 0;
  uint64_t family_key_ = 0;
  uint64_t clock_domain_ = 0;
  uint32_t forks_ = 0;
  std::array<uint64_t, format::kMaxAncestors> ancestor_keys_{};
};

}  // namespace extrae::runtime
