// Joins a call that queues work to that work, which CUPTI reports later, on another thread, under the call's
// correlation id. The latest 2^20 ids are remembered.
#pragma once

#include <cstdint>

#include "shared/format/payloads.h"

namespace extrae::modules::cuda {

enum class Decision : uint8_t {
  kLeaveOut,  // it was launched during a pause, or in an earlier run
  kRecord,
  kRecordWithArrow,  // a graph's launch gets one arrow, though it has much work
};

void note_launch(uint32_t correlation, bool was_recorded);
Decision decide_work(uint32_t correlation);

// The runtime's own flows have tag 0, so the ids of the two cannot mix.
constexpr format::MessageEnd arrow_end(uint32_t correlation) {
  return {format::kOwnTask, 1, 0, correlation, format::kFlowCommunicator, 0};
}

}  // namespace extrae::modules::cuda
