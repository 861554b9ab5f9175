// Time in each state, and the useful time that efficiency is made of.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "offline/analyse/totals/collect.h"
#include "offline/model/states.h"
#include "offline/model/trace.h"

namespace extrae::report {

class StateCollector {
 public:
  StateCollector(const model::Topology& topology, Totals& totals)
      : topology_(topology),
        totals_(totals),
        threads_(topology.threads.size()),
        first_threads_(first_threads(topology)) {}

  void add(const model::State& state) {
    if (state.end == state.begin) return;
    Thread& thread = threads_[state.location.thread];
    model::ThreadTimes& times = totals_.threads[state.location.thread];
    // Moves the end of the thread's latest state, in either direction.
    const auto end_at = [&](uint64_t time) {
      const uint64_t change = time - std::exchange(thread.end, time);
      totals_.states[thread.entry] += change;
      if (thread.state == model::kRunningState) times.useful += change;
      if (thread.state != model::kNotCreatedState) times.alive += change;
    };
    // In another tool's trace they may overlap. A thread is in one state at a time: the latest.
    if (thread.end > state.begin) end_at(state.begin);
    thread.end = state.begin;
    thread.state = state.state;
    thread.entry = totals_.states.index_of({state.location.thread, state.state});
    end_at(state.end);
  }

  // These pass over calls that are not of communication.
  void begin_call(const model::Slice& slice) {
    if (!is_communication(slice.category().paradigm)) return;
    const uint32_t task = topology_.threads[slice.location.thread].task;
    model::MpiLife& life = totals_.mpi_lives[task];
    life.has_calls = true;
    if (life.initialized && !life.finalizing && slice.region.role().action == model::Action::kFinalize)
      close_window(task, slice.begin);
  }

  void end_call(const model::Slice& slice, const model::End& end) {
    if (slice.region.role().action != model::Action::kInit || end.cause == model::End::Cause::kEndOfTrace)
      return;
    totals_.note_start_of(slice.category().paradigm);
    const uint32_t task = topology_.threads[slice.location.thread].task;
    if (totals_.mpi_lives[task].initialized) return;
    totals_.mpi_lives[task].initialized = end.time;
    for (uint32_t each = first_threads_[task]; each < first_threads_[task + 1]; ++each)
      threads_[each].useful_before_mpi = useful_until(each, end.time);
  }

  // A task that died, or whose trace was cut, has no MPI_Finalize.
  void finish(uint64_t time) {
    for (uint32_t task = 0; task < totals_.mpi_lives.size(); ++task) {
      if (totals_.mpi_lives[task].initialized && !totals_.mpi_lives[task].finalizing)
        close_window(task, time);
    }
  }

 private:
  struct Thread {
    uint64_t end = 0;  // of its latest state
    uint32_t entry = kOther;
    uint32_t state = 0;

    uint64_t useful_before_mpi = 0;
  };

  // A state is counted whole when it begins.
  uint64_t useful_until(uint32_t thread, uint64_t time) const {
    const Thread& own = threads_[thread];
    return totals_.threads[thread].useful -
           (own.state == model::kRunningState && own.end > time ? own.end - time : 0);
  }

  void close_window(uint32_t task, uint64_t time) {
    totals_.mpi_lives[task].finalizing = time;
    for (uint32_t thread = first_threads_[task]; thread < first_threads_[task + 1]; ++thread)
      totals_.threads[thread].useful_within_mpi =
          useful_until(thread, time) - threads_[thread].useful_before_mpi;
  }

  const model::Topology& topology_;
  Totals& totals_;
  std::vector<Thread> threads_;
  std::vector<uint32_t> first_threads_;  // by task, and one more
};

}  // namespace extrae::report
