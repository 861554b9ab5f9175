// A line is what a thread has on one track, at one depth. Its slices come in order of time and never overlap.
// An instant is a slice without length.
#pragma once

#include <bit>
#include <cstdint>

#include "offline/model/trace.h"
#include "offline/write/html/types.h"

namespace extrae::writers::html {

struct LinePlace {
  uint32_t thread = 0;
  uint32_t track = 0;  // the index of a type

  bool operator==(const LinePlace&) const = default;
};

struct Slice {
  uint64_t begin = 0;
  uint64_t end = 0;
  model::Label name;  // a state has no definition
  model::Attributes attributes{};
};

class LineSink {
 public:
  virtual ~LineSink() = default;
  // Lines are numbered in the order of these calls, in which those of a track go downwards.
  virtual void add_line(LinePlace place) = 0;
  virtual void slice(uint32_t line, const Slice& slice) = 0;
  virtual void sample(uint32_t line, uint64_t time, double value) = 0;
  virtual void arrow(const model::Arrow& message) = 0;
};

// Replays the trace into `lines`, keeping only what is open, and reports every repair under the name
// `output`. `also` gets the records as they are.
model::Repairs route_to_lines(model::Trace& trace, Types& types, LineSink& lines, model::Sink& also,
                              const std::string& output, io::Findings& findings);

// At level N, time is cut into bins of 2^N ns. Neighbours on a line are summarised together if they begin in
// the same bin and both are shorter than a bin.
class PreviousItem {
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
