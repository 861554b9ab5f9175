// The slowest calls of a region, as the totals keep them. What is learnt only after a call has ended is
// shared with the collector: the late attributes of the calls around it, and the next reading of a CPU clock.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "offline/model/definitions.h"

namespace extrae::model {

struct CallAttributes {
  Region region;
  std::vector<Attribute> attributes;
};

// The parts of some threads' time for which they are known to have had a processor, and known not to.
struct CpuBounds {
  uint64_t time = 0;
  uint64_t on_cpu = 0;
  uint64_t off_cpu = 0;
  bool has_unread_thread = false;
};

// What took most of a call.
struct Cause {
  enum class Kind : uint8_t {
    kOwnTime,
    kCallee,
    kQueued,  // this and the next only of a span
    kNoWork,
  };

  // The calls with attributes on the way down to it, from the outermost.
  struct Step {
    std::shared_ptr<const CallAttributes> call;
    std::shared_ptr<const Step> next;
    uint32_t count = 1;  // with those that follow
  };

  Kind kind = Kind::kOwnTime;
  uint64_t time = 0;
  uint64_t slice = 0;  // the number of the callee's longest call, or else of the call whose time it is
  uint64_t calls = 0;  // this and the next are the callee's
  Region region{};
  std::shared_ptr<const Step> steps{};
};

struct SlowCall {
  Region region;
  uint32_t thread = 0;
  uint64_t slice = 0;
  uint64_t begin = 0;
  uint64_t length = 0;
  bool is_measured = true;
  Cause cause{};
  std::shared_ptr<const CallAttributes> own{};                  // may be null
  std::vector<std::shared_ptr<const CallAttributes>> around{};  // calls and spans, from the nearest
  std::shared_ptr<const CpuBounds> cpu{};

  bool is_slower_than(const SlowCall& other) const {
    return length != other.length ? length > other.length : slice < other.slice;
  }
};

// Each is in no order.
struct SlowCalls {
  std::vector<SlowCall> measured;
  std::vector<SlowCall> unmeasured;
};

}  // namespace extrae::model
