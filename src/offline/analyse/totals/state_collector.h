// Time in each state, and the useful time that efficiency is made of.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/totals/collect.h"
#include "offline/model/trace.h"

namespace extrae::report {

class StateCollector {
 public:
  StateCollector(const model::Header& header, const model::Window& window, Totals& totals);

  void add(const model::State& state);
  // For the slices that have a paradigm or an action.
  void begin_call(const model::Slice& slice);
  void end_call(const model::Slice& slice, const model::End& end);
  void add_cpu_time(uint32_t thread, uint64_t time, uint64_t increase);
  void add_failed_polls(uint32_t thread, uint64_t time, uint64_t duration);
  void finish(uint64_t time);

 private:
  static constexpr uint64_t kNoCall = UINT64_MAX;

  struct Thread {
    model::State state{};
    uint32_t entry = kOther;  // of that state in the totals
    uint64_t counted_until = 0;
    bool was_running = false;     // in the state before
    uint64_t own_call = kNoCall;  // the number of an open call of the program's for I/O, the heap or a child
    uint32_t open_calls = 0;      // of communication
    uint64_t calls_begin = 0;
    std::optional<model::Scopes<uint64_t>> useful_at_reading;  // of its CPU time
  };

  model::MpiLife& life_of(uint32_t thread) { return totals_.mpi_lives[topology_.threads[thread].task]; }
  void add_time(uint32_t thread, uint64_t model::Work::* kind, uint64_t begin, uint64_t end);
  void count_until(uint32_t thread, uint64_t time);

  const model::Topology& topology_;
  Totals& totals_;
  std::vector<Thread> threads_;
};

}  // namespace extrae::report
