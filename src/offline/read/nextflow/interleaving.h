// Replays two traces as one, in order of time.
#pragma once

#include <span>

#include "offline/model/trace.h"

namespace extrae::raw {

struct DelayedTrace {
  model::Trace& trace;
  uint64_t delay;
};

// `first` must have one task, and is held in memory. The rows and tasks of `second` follow its own. `links`
// are further messages, with the times and rows of the whole.
void replay_interleaved(DelayedTrace first, DelayedTrace second, std::span<const model::Message> links,
                        model::Sink& sink);

}  // namespace extrae::raw
