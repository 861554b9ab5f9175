// One replay of a trace through a plan: states, arrows and operations, beside the slices.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "offline/analyse/filter/plan.h"
#include "offline/analyse/filter/slice_cutter.h"
#include "offline/model/trace.h"

namespace extrae::filter {

struct RecordCounts {
  uint64_t states = 0;
  uint64_t messages = 0;
  uint64_t messages_across_edges = 0;
  uint64_t messages_with_dropped_tasks = 0;
};

class Cutter final : public SliceCutter {
 public:
  using SliceCutter::SliceCutter;

  void state(const model::State& state) override;
  void arrow(const model::Arrow& message) override;
  void operation(const model::Operation& operation) override;

  const RecordCounts& counts() const { return counts_; }

 private:
  uint64_t moved_time(uint64_t time) const;
  bool is_whole(const model::Operation& collective, bool is_kept);

  RecordCounts counts_;
  std::unordered_map<uint64_t, uint64_t> collectives_;  // how many each task has made on each communicator
};

}  // namespace extrae::filter
