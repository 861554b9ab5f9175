// Plays streams in order of time, and those of one time in order of entrance. The order thus depends on the
// records alone, and a playback that skips its beginning goes on exactly as a whole one does.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "offline/read/raw/replay/stream_player.h"

namespace extrae::raw {

struct Entrance {
  uint64_t time;
  const Source* source;
  const StreamIndex* stream;
  uint64_t order = 0;
};

// The latest first.
std::vector<Entrance> order_of_entrance(const std::vector<Source>& sources);

// A stream has a player, and so a buffer, only between its first record and its last.
class Playback {
 public:
  Playback(Stage& stage, std::vector<Entrance> entrances) : stage_(stage), entrances_(std::move(entrances)) {}

  // Up to and including `last`.
  void play_until(uint64_t last);

  // The same, but task after task, which is several times faster. It must come first, and its records are not
  // in order.
  void skip_until(uint64_t last);

 private:
  struct Turn {
    uint64_t time;
    uint64_t order;
    std::unique_ptr<StreamPlayer> player;
  };
  struct Later {
    bool operator()(const Turn& left, const Turn& right) const {
      return std::tie(left.time, left.order) > std::tie(right.time, right.order);
    }
  };

  void admit();
  size_t earlier_child(size_t parent) const;
  void take_turn(uint64_t last);

  Stage& stage_;
  std::vector<Entrance> entrances_;
  std::vector<Turn> turns_;  // a heap
};

}  // namespace extrae::raw
