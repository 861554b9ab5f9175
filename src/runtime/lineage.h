// Which process this is and whom it descends from. The merger joins a traced parent's children to its run
// by these keys, so the host's environment need not be changed to pass a run id down.
#pragma once

#include <array>
#include <cstdint>

#include "format/file_header.h"

namespace extrae::runtime {

class Lineage {
 public:
  // Call early: ancestors that have exited can no longer be seen.
  void discover();
  void after_fork();
  void describe(format::FileHeader& header);

 private:
  uint64_t own_key();

  uint64_t key_seed_ = 0;
  uint64_t own_key_ = 0;
  uint64_t family_key_ = 0;
  uint64_t clock_domain_ = 0;
  uint32_t forks_ = 0;
  std::array<uint64_t, format::kMaxAncestors> ancestor_keys_{};
};

}  // namespace extrae::runtime
