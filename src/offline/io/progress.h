// How far a long job has come. This base class tells nobody.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace extrae::io {

class Progress {
 public:
  virtual ~Progress() = default;
  // Amounts are bytes of the input.
  virtual void begin(std::string_view /*step*/, uint64_t /*total*/) {}
  // A reader does not know what a replay is for, so whoever asks for it names the step.
  void name_replays(std::string step) { replay_step_ = std::move(step); }
  void begin_replay(uint64_t total) { begin(replay_step_, total); }
  // It may read the clock, so call it for batches.
  virtual void advance(uint64_t /*amount*/) {}

 private:
  std::string replay_step_;
};

inline Progress& unwatched() {
  static Progress nobody;
  return nobody;
}

}  // namespace extrae::io
