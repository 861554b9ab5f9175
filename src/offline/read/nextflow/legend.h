// The event types of a run, and the events that describe each task. They are listed in
// docs/nextflow-files.md.
#pragma once

#include <array>
#include <vector>

#include "offline/model/trace.h"
#include "offline/read/nextflow/schedule.h"

namespace extrae::readers::nextflow {

// Counts of tasks. Their types follow kFirstCounterType in this order.
enum Counter : uint8_t { kRunning, kQueued, kFailed, kPending, kCounterCount };
inline constexpr uint32_t kFirstCounterType = 68000101;

// Only a journal tells of pending tasks.
inline uint32_t counters_of(const Schedule& schedule) {
  return schedule.waits.empty() ? kPending : kCounterCount;
}

class Legend {
 public:
  // Adds the types to `header`. The schedule must outlive the legend.
  Legend(const Schedule& schedule, model::Header& header);

  // Those of the placement with that index, at its beginning.
  void list_events(uint32_t index, std::vector<model::Event>& events) const;

 private:
  void number_texts(Text text, model::EventType& type);

  const std::vector<Placement>& placements_;
  std::array<std::vector<uint32_t>, kTextCount> values_;  // by placement, for the texts that are shown
};

}  // namespace extrae::readers::nextflow
