// The stretches of time from which some stream's records are missing, because a circular buffer overwrote
// them or they could not be written. Whatever is open when one begins may have ended in it, so the merger
// ends it there, and marks it as not measured.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace extrae::raw {

class Gaps {
 public:
  // The times are those of the records on either side.
  void add(uint64_t begin, uint64_t end);
  void add(const Gaps& more);
  bool empty() const { return begins_.empty(); }

  // The first moment between the two times at which records are missing.
  std::optional<uint64_t> first_between(uint64_t begin, uint64_t end) const;

 private:
  std::map<uint64_t, uint64_t> begins_;  // by end; they do not overlap
};

}  // namespace extrae::raw
