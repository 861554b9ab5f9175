// Decodes one followed stream, which comes in pieces, into the beginnings and ends of calls.
#pragma once

#include <cstdint>
#include <span>

#include "offline/read/raw/follow/call_pairing.h"

namespace extrae::raw {

class FollowedThread {
 public:
  void begin_chunk(const format::ChunkHeader& header);
  // False if they are not whole records.
  bool take(std::span<const std::byte> records, CallPairing& pairing);

  void forget_open_calls() { stack_.clear(); }

  uint64_t latest_ticks() const { return latest_ticks_; }
  const CallStack& stack() const { return stack_; }

 private:
  void take_record(const Record& record, CallPairing& pairing);
  static void take_for_track(const Record& outer, CallPairing& pairing);
  void take_edge(const Edge& edge, CallPairing& pairing);

  uint64_t base_ticks_ = 0;
  uint64_t latest_ticks_ = 0;
  uint64_t selected_track_ = 0;
  format::ThreadContext context_;
  format::TypeTable types_{};  // as in a Callee, so 0 for events that begin no calls
  CallStack stack_;
};

}  // namespace extrae::raw
