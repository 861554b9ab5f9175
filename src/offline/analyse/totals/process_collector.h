// The tasks of a workflow, added up for each of its processes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>

#include "offline/analyse/totals/totals.h"
#include "offline/model/trace.h"

namespace extrae::report {

class ProcessCollector {
 public:
  explicit ProcessCollector(Totals& totals) : totals_(totals) {}

  // For an event of the type of processes, with those that follow it in its record.
  void add(uint32_t thread, uint64_t time, std::span<const model::Event> events);
  void add(const model::State& state);
  void finish(uint64_t time);

 private:
  struct Task {
    int64_t process = 0;
    int64_t task = 0;
    int64_t status = 0;
    uint64_t begin = 0;
    std::optional<int64_t> cpu_use{};  // in tenths of a percent
    std::optional<int64_t> peak_memory{};
  };
  // A task's first state may come before its events.
  struct Row {
    std::optional<Task> task;
    model::State queued;
    model::State running;
  };

  void close(Row& row, uint64_t time);

  Totals& totals_;
  std::unordered_map<uint32_t, Row> rows_;
};

}  // namespace extrae::report
