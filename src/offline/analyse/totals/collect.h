// The totals of a trace, as far as its tables need them.
#pragma once

#include "offline/model/totals.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::report {

using model::add_to;
using model::BoundedMap;
using model::Durations;
using model::IndexPair;
using model::kNoPath;
using model::kOther;
using model::Pattern;
using model::Totals;

// Has a call counted under another region than its own. It sees every slice.
class RegionRenaming {
 public:
  // How many regions the totals then have room for.
  static constexpr size_t kMostRenamed = 200'000;

  virtual ~RegionRenaming() = default;
  virtual model::Region begin(const model::Slice& slice) = 0;
  virtual void end(const model::Slice& slice, const model::End& end) = 0;
};

// The parts of the totals that cost time, and that only some tables need.
struct Needs {
  bool regions = false;
  bool percentiles = false;
  bool paths = false;
  bool locks = false;
  bool thread_pairs = false;
  bool calls = false;  // sites and operations
  bool sample_stacks = false;
  size_t slow_calls = 0;  // of each region; they need `regions`
  RegionRenaming* renaming = nullptr;
  // For operations and efficiency, which need the whole trace to tell who takes part.
  model::Window stretch{};
};

// One replay of a trace, or one reading of a profile, for all the tables that are asked for.
Totals collect(model::Trace& trace, const Needs& needs, io::Findings& findings);

}  // namespace extrae::report
