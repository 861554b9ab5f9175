// One raw file that is being followed, with its live file.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "offline/read/raw/follow/followed_thread.h"
#include "offline/read/raw/follow/record_tail.h"

namespace extrae::raw {

class FollowedProcess final : private RecordSink {
 public:
  FollowedProcess(RawFile file, CallListener& listener, ReadLimits limits, std::vector<std::byte>& buffer);

  // False once it has told the listener of the end.
  bool poll();
  void visit_open_calls(const CallPairing::Visit& visit);

  void note_later_file(const RawFile& later);

  const RawFile& file() const { return file_; }
  uint64_t position() const { return records_.data().position(); }
  bool is_at_size_limit() const { return pairing_.is_at_size_limit(); }
  bool is_behind() const { return is_behind_; }
  uint64_t kept_since_ns() const {
    const uint64_t ticks = records_.data().kept_since_ticks();
    return ticks != 0 ? pairing_.clock().wall_ns(ticks) : 0;
  }

 private:
  void take(const format::ChunkHeader& header, std::span<const std::byte> records,
            bool begins_chunk) override;
  void lose(Loss loss, uint64_t until_ticks) override { pairing_.lose(loss, until_ticks); }
  void forget(uint32_t stream) override { threads_.erase(stream); }
  bool has_open_calls(uint32_t stream) const override;

  bool read(bool is_last);
  void end();

  RawFile file_;
  CallListener& listener_;
  CallPairing pairing_;
  std::unordered_map<uint32_t, FollowedThread> threads_;
  RecordTail records_;
  bool shares_our_clock_;
  bool is_first_poll_ = true;
  bool is_replaced_ = false;
  bool is_behind_ = false;
  uint64_t latest_ticks_ = 0;
  uint64_t read_until_ = 0;  // in ticks: the process still ran then, and all that is older has been read
};

}  // namespace extrae::raw
