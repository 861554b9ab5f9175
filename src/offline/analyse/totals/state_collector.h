// Time in each state, and the useful time that efficiency is made of.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/analyse/totals/collect.h"
#include "offline/model/trace.h"

namespace extrae::report {

class StateCollector {
 public:
  StateCollector(const model::Topology& topology, Totals& totals);

  void add(const model::State& state);
  // These pass over calls that are not of communication.
  void begin_call(const model::Slice& slice);
  void end_call(const model::Slice& slice, const model::End& end);
  void finish(uint64_t time);

 private:
  struct Thread {
    uint64_t end = 0;  // of its latest state
    uint32_t entry = kOther;
    uint32_t state = 0;

    uint64_t useful_before_mpi = 0;
  };

  uint64_t useful_until(uint32_t thread, uint64_t time) const;
  void close_window(uint32_t task, uint64_t time);

  const model::Topology& topology_;
  Totals& totals_;
  std::vector<Thread> threads_;
  std::vector<uint32_t> first_threads_;  // by task, and one more
};

}  // namespace extrae::report
