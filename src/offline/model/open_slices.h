// The slices of one type that are open on one thread. Every format turns events into balanced beginnings and
// ends through this, so that they all agree.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "offline/io/findings.h"
#include "offline/model/presentation.h"

namespace extrae::analysis {

struct SliceRepairs {
  uint64_t stray_ends = 0;  // a 0 of a nested type with nothing open
  uint64_t left_open = 0;   // closed at the end of the trace
};

inline void report(const SliceRepairs& repairs, const std::string& output, io::Findings& findings) {
  if (repairs.stray_ends > 0) {
    findings.warn(output + ": left out " + io::counted(repairs.stray_ends, "end") + " with no beginning");
  }
  if (repairs.left_open > 0) {
    findings.note(output + ": closed " + io::counted(repairs.left_open, "slice") +
                  " still open at the end of the trace");
  }
}

class OpenSlices {
 public:
  // Calls end(value) for the slice that the event closes, then begin(value) for the one that it opens.
  template <typename End, typename Begin>
  void apply(Shape shape, int64_t value, SliceRepairs& repairs, End end, Begin begin) {
    if (value == 0 && values_.empty() && shape == Shape::kNested) ++repairs.stray_ends;
    if (!values_.empty() && (value == 0 || shape == Shape::kSlices)) close_one(end);
    if (value == 0) return;
    values_.push_back(value);
    begin(value);
  }

  // Innermost first.
  template <typename End>
  void close_all(SliceRepairs& repairs, End end) {
    repairs.left_open += values_.size();
    while (!values_.empty()) close_one(end);
  }

  bool empty() const { return values_.empty(); }

 private:
  template <typename End>
  void close_one(End& end) {
    end(values_.back());
    values_.pop_back();
  }

  std::vector<int64_t> values_;
};

}  // namespace extrae::analysis
