// One replay of a trace through a plan: states, messages and MPI's operations, beside the events.
#pragma once

#include <cstdint>
#include <unordered_map>

#include "offline/analyse/filter/event_cutter.h"
#include "offline/analyse/filter/plan.h"
#include "offline/model/trace.h"

namespace extrae::filter {

struct RecordCounts {
  uint64_t states = 0;
  uint64_t messages = 0;
  uint64_t messages_across_edges = 0;
  uint64_t messages_with_dropped_tasks = 0;
};

class Cutter final : public model::Sink {
 public:
  Cutter(Plan& plan, model::Sink& sink) : plan_(plan), sink_(sink), events_(plan, sink) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    events_.add(location, time, events);
  }
  void state(const model::State& state) override;
  void message(const model::Message& message) override;
  void mpi_operation(const model::MpiOperation& operation) override;
  void finish() { events_.finish(); }

  const EventCounts& event_counts() const { return events_.counts(); }
  const RecordCounts& counts() const { return counts_; }

 private:
  uint64_t moved(uint64_t time) const;
  bool is_whole(const model::MpiOperation& collective, bool is_kept);

  Plan& plan_;
  model::Sink& sink_;
  EventCutter events_;
  RecordCounts counts_;
  std::unordered_map<uint64_t, uint64_t> collectives_;  // how many each task has made on each communicator
};

}  // namespace extrae::filter
