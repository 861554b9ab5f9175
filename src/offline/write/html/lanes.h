// A lane is one line of the timeline: what a thread has on one track, at one depth. Its slices come in order
// of time and never overlap. An instant is a slice without length.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "offline/model/trace.h"

namespace extrae::writers::html {

struct LanePlace {
  uint32_t thread = 0;
  uint32_t track = 0;  // the index of a style
};

struct Name {
  uint32_t style = 0;
  int64_t value = 0;
  bool operator==(const Name&) const = default;
};

struct Slice {
  uint64_t begin = 0;
  uint64_t end = 0;
  Name name;
  model::Attributes attributes{};
};

class LaneSink {
 public:
  virtual ~LaneSink() = default;
  // Lanes are numbered in the order of these calls, in which those of a track go downwards.
  virtual void add_lane(LanePlace place) = 0;
  virtual void slice(uint32_t lane, const Slice& slice) = 0;
  virtual void sample(uint32_t lane, uint64_t time, double value) = 0;
  virtual void arrow(const model::Arrow& message) = 0;
};

// At level N, time is cut into bins of 2^N ns. Neighbours on a lane are summarised together if they begin in
// the same bin and both are shorter than a bin.
class Neighbour {
 public:
  // Returns the lowest level at which this one joins the one before, or more than 64 for the first.
  int follow(uint64_t begin, uint64_t end) {
    const int level = is_first_ ? kNever : 64 - std::countl_zero((begin ^ begin_) | (end - begin) | length_);
    is_first_ = false;
    begin_ = begin;
    length_ = end - begin;
    return level;
  }

  static constexpr int kNever = 65;

 private:
  bool is_first_ = true;
  uint64_t begin_ = 0;
  uint64_t length_ = 0;
};

}  // namespace extrae::writers::html
