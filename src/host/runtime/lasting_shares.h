// Decides which definitions of a bounded recording are never dropped. The caller serialises all calls.
#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "host/runtime/bound.h"
#include "shared/format/record.h"

namespace extrae::runtime {

class LastingShares {
 public:
  void start_with(const ShareSizes& sizes) { left_ = sizes; }

  // Once a share has refused a definition it refuses all, so those that last are older than those that
  // expire, and the last name of anything stands.
  bool has_room(Share share, size_t payload_size);
  bool has_room(format::Tag tag, std::span<const std::byte> payload) { return admit(tag, payload, false); }
  // False if it is to expire.
  bool take_room(format::Tag tag, std::span<const std::byte> payload) { return admit(tag, payload, true); }

 private:
  bool admit(format::Tag tag, std::span<const std::byte> payload, bool takes_room);

  ShareSizes left_{};
};

}  // namespace extrae::runtime
