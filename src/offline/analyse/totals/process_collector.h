// The tasks of a workflow, added up for each of its processes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>

#include "offline/analyse/totals/collect.h"
#include "offline/model/trace.h"

namespace extrae::report {

class ProcessCollector {
 public:
  explicit ProcessCollector(Totals& totals) : totals_(totals) {}

  // It passes over slices that are no process or task.
  void end(const model::Slice& slice, uint64_t time);
  void add(const model::State& state);

 private:
  // What is known of the row's latest task. Its first state may come before its slice.
  struct Row {
    model::Region task;
    std::vector<model::Attribute> attributes;
    model::State queued;
    model::State running;
  };

  void add_task(const model::Slice& process, const Row& row, uint64_t end);

  Totals& totals_;
  std::unordered_map<uint32_t, Row> rows_;
};

}  // namespace extrae::report
