// Which part of the bounded recordings will soon be overwritten, going by how fast they are written.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>

#include "offline/read/raw/follow/follower.h"

namespace extrae::cli {

class OverwriteForecast {
 public:
  // 0 stands for no such bound.
  OverwriteForecast(uint64_t kept_size, uint64_t max_age_ns)
      : kept_size_(kept_size), max_age_ns_(max_age_ns) {}

  // After each poll. Times are since 1970.
  void update(std::span<const raw::Follower::Process> processes, uint64_t now_ns);

  // What was recorded before this must be saved now.
  uint64_t at_risk_until_ns() const { return at_risk_until_ns_; }
  // 0 if nothing of the file has been overwritten.
  uint64_t kept_since_ns(uint64_t file_id) const {
    const auto history = histories_.find(file_id);
    return history != histories_.end() ? history->second.kept_since_ns : 0;
  }
  // The longest pause between polls in which no process, at its present rate, gets far ahead.
  uint64_t longest_pause_ns() const { return longest_pause_ns_; }

 private:
  struct Mark {
    uint64_t time_ns;
    uint64_t bytes;
  };
  struct History {
    std::deque<Mark> marks;  // the first is the oldest that is not at risk
    Mark latest{};
    uint64_t kept_since_ns = 0;
  };

  uint64_t kept_size_;
  uint64_t max_age_ns_;
  std::map<uint64_t, History> histories_;  // by the file's id
  uint64_t at_risk_until_ns_ = 0;
  uint64_t longest_pause_ns_ = UINT64_MAX;
};

}  // namespace extrae::cli
