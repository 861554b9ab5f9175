// Replays a trace beside its critical path, to tell what the path's time went to.
#pragma once

#include <compare>
#include <cstdint>

#include "offline/analyse/critical_path/path.h"
#include "offline/model/trace.h"

namespace extrae::report::critical {

// A link, or else the innermost region, or else with no category the state.
struct Activity {
  static constexpr int64_t kNoState = -1;

  Reason reason = Reason::kNone;
  model::Region region{nullptr, kNoState};

  auto key() const {
    return std::tuple(reason, region.category != nullptr ? region.category->id : 0, region.id);
  }
  bool operator<(const Activity& other) const { return key() < other.key(); }
};

class StepListener {
 public:
  virtual ~StepListener() = default;
  virtual void begin(const Step& step) = 0;
  // The times that follow a step's beginning add up to its length.
  virtual void spend(const Activity& activity, bool is_work, uint64_t time) = 0;
};

void measure_steps(model::Trace& trace, const Path& path, StepListener& listener);

}  // namespace extrae::report::critical
