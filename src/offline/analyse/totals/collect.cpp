#include "offline/analyse/totals/collect.h"

#include "offline/analyse/totals/call_collector.h"
#include "offline/analyse/totals/lock_collector.h"
#include "offline/analyse/totals/process_collector.h"
#include "offline/analyse/totals/region_collector.h"
#include "offline/analyse/totals/sample_collector.h"
#include "offline/analyse/totals/slow_call_collector.h"
#include "offline/analyse/totals/state_collector.h"

namespace extrae::report {
namespace {

class Collector final : public model::Sink {
 public:
  Collector(const model::Header& header, const Needs& needs, Totals& totals)
      : header_(header),
        is_workflow_(header.is_workflow),
        needs_(needs),
        totals_(totals),
        regions_(header.topology.threads.size(), needs, totals),
        slow_calls_(header.topology, needs.slow_calls, totals),
        states_(header, needs.stretch, totals),
        calls_(header, needs, totals),
        locks_(header.topology, totals),
        samples_(needs, totals),
        processes_(totals),
        lives_until_(header.topology.threads.size()) {}

  // Most slices are only regions, for which calls to the collectors would take longer than the work.
  [[gnu::flatten]] void begin(const model::Slice& slice) override {
    const model::Category& category = slice.category();
    const model::Region region = needs_.renaming != nullptr ? needs_.renaming->begin(slice) : slice.region;
    const uint32_t index = takes_region(slice) ? regions_.begin(slice, region) : kOther;
    if (needs_.slow_calls > 0) slow_calls_.begin(slice, index);
    if (category.paradigm != model::Paradigm::kNone || category.role.action != model::Action::kNone)
      begin_call(slice);
  }

  void annotate(const model::Slice& slice, model::Location /*location*/, uint64_t time) override {
    if (needs_.slow_calls > 0) slow_calls_.annotate(slice, time);
  }

  [[gnu::flatten]] void end(const model::Slice& slice, const model::End& end) override {
    if (end.cause == model::End::Cause::kEndOfTrace) [[unlikely]] {
      end_left_open(slice, end);
    } else {
      end_slice(slice, end);
    }
  }

  void stray_end(model::Location /*location*/, uint64_t /*time*/, const model::Category& category) override {
    totals_.note(category);
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    model::MetricTotals& sums = totals_.metrics.of(&metric);
    ++sums.count;
    if (const auto* integer = std::get_if<int64_t>(&value)) {
      sums.integers.add(*integer);
      if (metric.meaning != model::Metric::Meaning::kNone && *integer >= 0)
        add_time(location.thread, time, metric.meaning, static_cast<uint64_t>(*integer));
    } else {
      sums.reals.add(std::get<double>(value));
    }
  }

  void sample(model::Location /*location*/, uint64_t /*time*/, model::Region function,
              model::Attributes stack) override {
    samples_.add(function, stack);
  }

  void state(const model::State& state) override {
    if (header_.is_workflow_row(state.location.thread)) {
      processes_.add(state);
    } else {
      states_.add(state);
      lives_until_[state.location.thread] = std::max(lives_until_[state.location.thread], state.end);
    }
  }
  // A workflow's arrows are dependencies, and no traffic.
  void arrow(const model::Arrow& arrow) override {
    if (!header_.is_workflow_row(arrow.sender.thread)) calls_.add(arrow);
  }
  void operation(const model::Operation& operation) override { calls_.add(operation); }

  void finish(uint64_t time) {
    regions_.finish();
    states_.finish(time);
    calls_.finish();
  }

 private:
  bool takes_region(const model::Slice& slice) const {
    return needs_.regions && slice.category().holds_regions;
  }

  [[gnu::noinline]] void begin_call(const model::Slice& slice) {
    if (slice.category().origin == model::Origin::kLibrary) totals_.note(slice.category());
    if (CallCollector::takes(slice.category())) calls_.begin(slice);
    if (needs_.locks && LockCollector::takes(slice.category())) locks_.begin(slice);
    states_.begin_call(slice);
  }

  [[gnu::always_inline]] void end_slice(const model::Slice& slice, const model::End& end) {
    if (needs_.renaming != nullptr) needs_.renaming->end(slice, end);
    if (takes_region(slice)) regions_.end(slice, end);
    if (needs_.slow_calls > 0) slow_calls_.end(slice, end);
    if (is_workflow_ || slice.category().paradigm != model::Paradigm::kNone) end_call(slice, end);
  }

  [[gnu::noinline]] void end_call(const model::Slice& slice, const model::End& end) {
    if (is_workflow_) processes_.end(slice, end);
    if (CallCollector::takes(slice.category())) calls_.end(slice, end);
    if (needs_.locks && LockCollector::takes(slice.category())) locks_.end(slice, end);
    states_.end_call(slice, end);
  }

  // Another tool's trace may leave the waits of a process open long after that has ended.
  [[gnu::noinline]] void end_left_open(const model::Slice& slice, model::End end) {
    const model::Paradigm paradigm = slice.category().paradigm;
    const bool waits = paradigm == model::Paradigm::kPthread || paradigm == model::Paradigm::kProcess ||
                       paradigm == model::Paradigm::kIo;
    uint64_t& until = lives_until_[slice.location.thread];
    if (!waits || until == 0) until = end.time;  // so that no slice around this one ends before it
    end.time = until = std::min(std::max(until, slice.begin), end.time);
    end_slice(slice, end);
  }

  [[gnu::noinline]] void add_time(uint32_t thread, uint64_t time, model::Metric::Meaning meaning,
                                  uint64_t amount) {
    if (meaning == model::Metric::Meaning::kCpuTime) {
      const format::CpuInterval interval = regions_.add_cpu_time(thread, time, amount);
      if (needs_.slow_calls > 0) slow_calls_.add_reading(thread, time, interval);
      states_.add_cpu_time(thread, time, amount);
    }
    if (meaning == model::Metric::Meaning::kFailedPollTime) states_.add_failed_polls(thread, time, amount);
  }

  const model::Header& header_;
  bool is_workflow_;
  Needs needs_;
  Totals& totals_;
  RegionCollector regions_;
  SlowCallCollector slow_calls_;
  StateCollector states_;
  CallCollector calls_;
  LockCollector locks_;
  SampleCollector samples_;
  ProcessCollector processes_;
  std::vector<uint64_t> lives_until_;  // by thread, the end of its last state, or 0
};

}  // namespace

Totals collect(model::Trace& trace, const Needs& needs, io::Findings& findings) {
  const model::Header& header = trace.header();
  Totals totals;
  totals.threads.resize(header.topology.threads.size());
  totals.mpi_lives.resize(header.topology.tasks.size());
  if (header.is_profile) {
    trace.read_totals(totals, findings);
    for (model::ThreadTimes& thread : totals.threads) {
      for (model::Work& work : thread.work) {
        work.computing = std::min(work.useful, thread.cpu);
        work.off_cpu = std::min(work.useful, std::max(thread.cpu_span, thread.cpu)) - work.computing;
      }
    }
    return totals;
  }
  if (needs.renaming != nullptr) totals.regions = decltype(totals.regions)(RegionRenaming::kMostRenamed);
  Collector collector(header, needs, totals);
  const model::Repairs repairs = trace.replay(collector);
  collector.finish(header.duration);
  if (needs.regions) repairs.report("report", findings);
  return totals;
}

}  // namespace extrae::report
