// A folded table in the model's terms: nanoseconds for ticks, and the trace's values for regions, addresses
// and texts. It also gives those their labels.
#pragma once

#include <functional>

#include "offline/model/profile.h"
#include "offline/read/raw/definitions/definitions.h"
#include "offline/read/raw/profile/refold.h"

namespace extrae::raw {

struct PartContext {
  const Source& source;
  uint64_t end_ticks;
  double ns_per_tick;
  std::function<uint32_t(const format::Total& row)> thread_of;
};

model::ProfilePart translate(const FoldedTable& table, const PartContext& context, Definitions& definitions);

}  // namespace extrae::raw
