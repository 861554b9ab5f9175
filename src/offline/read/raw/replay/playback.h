// Plays streams in order of time, and those of one time in order of their starts. The order thus depends on
// the records alone, and a playback that skips its beginning goes on exactly as a whole one does.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "offline/read/raw/replay/stream_player.h"

namespace extrae::raw {

struct StreamStart {
  uint64_t time;
  const Source* source;
  const StreamIndex* stream;
  uint64_t order = 0;
};

// Sorted with the latest start first.
std::vector<StreamStart> stream_starts(const std::vector<Source>& sources);

// A stream has a player, and so a buffer, only between its first record and its last.
class Playback {
 public:
  Playback(ReplayContext& replay, std::vector<StreamStart> starts)
      : replay_(replay), starts_(std::move(starts)) {}

  // Plays the records up to and including the time `last`.
  void play_until(uint64_t last);

  // The same, but task after task, which is several times faster. It must come first, and its records are not
  // in order.
  void skip_until(uint64_t last);

 private:
  struct ActiveStream {
    uint64_t time;
    uint64_t order;
    std::unique_ptr<StreamPlayer> player;
  };
  struct Later {
    bool operator()(const ActiveStream& left, const ActiveStream& right) const {
      return std::tie(left.time, left.order) > std::tie(right.time, right.order);
    }
  };

  void start_next_stream();
  size_t earlier_child(size_t parent) const;
  void play_earliest(uint64_t last);

  ReplayContext& replay_;
  std::vector<StreamStart> starts_;
  std::vector<ActiveStream> active_;  // a heap
};

}  // namespace extrae::raw
