#include "offline/analyse/totals/state_collector.h"

#include <utility>

namespace extrae::report {

using model::kWholeRun;
using model::kWithinMpi;
using model::Work;

StateCollector::StateCollector(const model::Header& header, const model::Window& window, Totals& totals)
    : topology_(header.topology), totals_(totals), threads_(topology_.threads.size()) {
  if (!window.is_whole())
    std::ranges::fill(totals.mpi_lives, model::MpiLife{window.from, window.clamp(header.duration)});
}

// Time is counted once it has passed, so an end of MPI's life that is not yet known is later.
void StateCollector::add_time(uint32_t thread, uint64_t Work::* kind, uint64_t begin, uint64_t end) {
  model::Scopes<Work>& work = totals_.threads[thread].work;
  work[kWholeRun].*kind += end - begin;
  const model::MpiLife& life = life_of(thread);
  begin = std::max(begin, life.initialized.value_or(end));
  end = std::min(end, life.finalizing.value_or(end));
  if (begin < end) work[kWithinMpi].*kind += end - begin;
}

void StateCollector::count_until(uint32_t thread, uint64_t time) {
  Thread& own = threads_[thread];
  const uint64_t end = std::min(time, own.state.end);
  if (end <= own.counted_until) return;
  const uint64_t begin = std::exchange(own.counted_until, end);
  const uint32_t state = own.state.state;
  totals_.states[own.entry] += end - begin;
  if (state == model::kNotCreatedState) return;

  model::ThreadTimes& times = totals_.threads[thread];
  times.alive += end - begin;
  times.end = end;
  if (model::is_waiting_state(state) && own.own_call == kNoCall) {
    times.has_waited = true;
  } else if (state == format::kTracingDisabledState) {
    add_time(thread, &Work::paused, begin, end);
  } else if (state == model::kRunningState || own.own_call != kNoCall) {
    add_time(thread, &Work::useful, begin, end);
  }
}

// In another tool's trace they may overlap. A thread is in one state at a time: the latest.
void StateCollector::add(const model::State& state) {
  if (state.end == state.begin) return;
  count_until(state.location.thread, state.begin);
  Thread& own = threads_[state.location.thread];
  own.was_running = own.state.state == model::kRunningState;
  own.state = state;
  own.counted_until = state.begin;
  own.entry = totals_.states.index_of({state.location.thread, state.state});
}

void StateCollector::begin_call(const model::Slice& slice) {
  const uint32_t thread = slice.location.thread;
  const model::Paradigm paradigm = slice.category().paradigm;
  Thread& own = threads_[thread];
  model::ThreadTimes& times = totals_.threads[thread];
  if (slice.category().is_parallel()) times.is_parallel = true;
  if (paradigm == model::Paradigm::kOpenMp) times.runs_openmp = true;
  if (slice.category().role.action == model::Action::kThreadRoutine) times.routine = slice.region;
  if (paradigm == model::Paradigm::kPthread && slice.region.role().action == model::Action::kThreadBarrier)
    times.joins_barriers = true;
  if (paradigm == model::Paradigm::kIo || paradigm == model::Paradigm::kHeap ||
      paradigm == model::Paradigm::kProcess) {
    // Without its module this call would be Running, and efficiency must not depend on that.
    if (own.own_call == kNoCall && own.was_running && own.state.begin == slice.begin)
      own.own_call = slice.number;
  } else if (is_communication(paradigm)) {
    if (own.open_calls++ == 0) own.calls_begin = slice.begin;
    model::MpiLife& life = life_of(thread);
    life.has_calls = true;
    if (life.initialized && !life.finalizing && slice.region.role().action == model::Action::kFinalize)
      life.finalizing = slice.begin;
  }
}

void StateCollector::end_call(const model::Slice& slice, const model::End& end) {
  const uint32_t thread = slice.location.thread;
  Thread& own = threads_[thread];
  if (own.own_call == slice.number) {
    count_until(thread, end.time);
    own.own_call = kNoCall;
  }
  if (!is_communication(slice.category().paradigm)) return;
  if (--own.open_calls == 0) add_time(thread, &Work::communicating, own.calls_begin, end.time);
  if (slice.region.role().action != model::Action::kInit || end.cause == model::End::Cause::kEndOfTrace)
    return;
  totals_.note_start_of(slice.category().paradigm);
  if (!life_of(thread).initialized) life_of(thread).initialized = end.time;
}

// Where a scope has only a part of the time between two readings, some of that stays in doubt.
void StateCollector::add_cpu_time(uint32_t thread, uint64_t time, uint64_t increase) {
  count_until(thread, time);
  model::Scopes<Work>& works = totals_.threads[thread].work;
  const auto before = std::exchange(threads_[thread].useful_at_reading,
                                    {{works[kWholeRun].useful, works[kWithinMpi].useful}});
  if (!before || increase == 0) return;
  const auto since = [&](size_t scope) {
    return works[scope].useful - std::min((*before)[scope], works[scope].useful);
  };
  const uint64_t on_cpu = std::min(increase, since(kWholeRun));
  const uint64_t off_cpu = since(kWholeRun) - on_cpu;
  for (const size_t scope : {kWholeRun, kWithinMpi}) {
    const uint64_t useful = since(scope);
    works[scope].computing += useful - std::min(useful, off_cpu);
    works[scope].off_cpu += useful - std::min(useful, on_cpu);
  }
}

// They have no slices or states of their own.
void StateCollector::add_failed_polls(uint32_t thread, uint64_t time, uint64_t duration) {
  count_until(thread, time);
  const model::MpiLife& life = life_of(thread);
  for (const size_t scope : {kWholeRun, kWithinMpi}) {
    if (scope == kWithinMpi && time > life.finalizing.value_or(time)) break;
    Work& work = totals_.threads[thread].work[scope];
    const uint64_t polling = std::min(duration, work.useful);
    work.useful -= polling;
    work.communicating += polling;
  }
}

// A task that died, or whose trace was cut, has no MPI_Finalize.
void StateCollector::finish(uint64_t time) {
  for (uint32_t thread = 0; thread < threads_.size(); ++thread) count_until(thread, UINT64_MAX);
  for (model::MpiLife& life : totals_.mpi_lives) {
    if (life.initialized && !life.finalizing) life.finalizing = time;
  }
}

}  // namespace extrae::report
