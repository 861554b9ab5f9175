// Replays a trace beside its critical path, to tell what the path's time went to.
#pragma once

#include <compare>
#include <cstdint>

#include "offline/analyse/critical_path/path.h"
#include "offline/model/presentation.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

// A link, or else the innermost region, or else with a type of 0 the state.
struct Activity {
  static constexpr int64_t kNoState = -1;

  Reason reason = Reason::kNone;
  uint32_t type = 0;
  int64_t value = kNoState;

  auto operator<=>(const Activity&) const = default;
};

class StepListener {
 public:
  virtual ~StepListener() = default;
  virtual void begin(const Step& step) = 0;
  // The times that follow a step's beginning add up to its length.
  virtual void spend(const Activity& activity, bool is_work, uint64_t time) = 0;
};

void measure_steps(model::Trace& trace, const analysis::Presentation& presentation, const Path& path,
                   StepListener& listener);

}  // namespace extrae::report::critical
