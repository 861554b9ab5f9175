#include "offline/analyse/critical_path/waits.h"

#include <algorithm>
#include <utility>

#include "offline/analyse/critical_path/life_waits.h"
#include "offline/analyse/critical_path/mpi_waits.h"
#include "offline/analyse/critical_path/thread_waits.h"

namespace extrae::report::critical {
namespace {

// Messages come at their departure, and are needed when they arrive.
class ReceptionLister final : public model::Sink {
 public:
  void arrow(const model::Arrow& message) override {
    backward += message.received < message.sent ? 1 : 0;
    if (message.received < message.sent || message.sender.thread == message.receiver.thread) return;
    const Cause sending{message.sent,          message.is_flow ? Reason::kFlow : Reason::kMessage,
                        message.sender.thread, {},
                        message.size,          message.tag};
    receptions.add({message.received, sending, message.receiver.thread, true, message.awaited});
    if (message.awaited > message.sent && message.awaited < message.received)
      receptions.add({message.awaited, sending, message.receiver.thread, false, message.awaited});
  }

  io::SpillSorter<Reception> receptions{kSortMemory};
  uint64_t backward = 0;
};

class Finder final : public model::Sink {
 public:
  Finder(const model::Header& header, const io::SpillSorter<Reception>& receptions, Waits& waits)
      : header_(header),
        receptions_(receptions),
        waits_(waits),
        mpi_(header.topology, waits),
        threads_(header.topology, waits),
        lives_(header.topology, waits),
        rows_(header.topology.threads.size()) {}

  void begin(const model::Slice& slice) override {
    reach(slice.location.thread, slice.begin);
    if (is_communication(slice.category().paradigm)) mpi_.begin(slice);
    threads_.begin(slice);
    lives_.begin(slice);
  }

  void end(const model::Slice& slice, const model::End& end) override {
    if (end.cause == model::End::Cause::kEndOfTrace) return;
    reach(end.location.thread, end.time);
    if (is_communication(slice.category().paradigm)) mpi_.end(end.location.thread, end.time);
    // What a library waits for within a call of its own is explained by that call.
    const bool is_in_call = mpi_.is_in_call(end.location.thread);
    threads_.end(slice, end.time, is_in_call);
    lives_.end(slice, end.time, is_in_call);
    if (end.cause == model::End::Cause::kRecorded)
      become_free(end.location.thread, end.time, slice.category());
  }

  void stray_end(model::Location location, uint64_t time, const model::Category& category) override {
    reach(location.thread, time);
    become_free(location.thread, time, category);
  }

  void metric(model::Location location, uint64_t time, const model::Metric& metric,
              const model::Number& value) override {
    if (const auto* cpu = std::get_if<int64_t>(&value);
        cpu != nullptr && metric.meaning == model::Metric::Meaning::kCpuTime) {
      // Only the first is activity: a sleeping thread gets one when its process ends.
      if (rows_[location.thread].last_event == kNever) reach(location.thread, time);
      lives_.add_cpu_time(location.thread, time, static_cast<uint64_t>(*cpu));
      return;
    }
    reach(location.thread, time);
    if (metric.meaning == model::Metric::Meaning::kFailedPolls && value > model::Number())
      mpi_.add_failed_polls(location.thread, time);
  }

  void instant(model::Location location, uint64_t time, model::Region /*region*/,
               model::Attributes /*attributes*/) override {
    reach(location.thread, time);
  }

  void state(const model::State& state) override {
    receive_before(state.begin);
    lives_.add(state);
    Row& row = rows_[state.location.thread];
    if (model::is_waiting_state(state.state)) {
      if (state.begin != row.waiting_since) row.waited_before = std::exchange(row.waiting_since, state.begin);
    } else {
      row.first = std::min(row.first, state.begin);
      row.last_work = std::max(row.last_work, state.end);
    }
  }

  void arrow(const model::Arrow& message) override {
    Row& sender = rows_[message.sender.thread];
    sender.first = std::min(sender.first, message.sent);
  }

  // States reach to the end of a process also where a thread does nothing more, so events come first.
  Extent finish() {
    receive_before(kNever);
    lives_.finish();
    Extent extent;
    for (uint32_t thread = 0; thread < rows_.size(); ++thread) {
      const Row& row = rows_[thread];
      extent.first_times.push_back(row.first);
      const bool has_events = row.last_event != kNever;
      const bool leads_process = thread == 0 || header_.topology.threads[thread - 1].task != task_of(thread);
      const uint64_t last = std::max({has_events ? row.last_event : 0, row.last_arrival,
                                      !has_events || leads_process ? row.last_work : 0});
      if (last <= extent.last_time || lives_.is_launcher(task_of(thread))) continue;
      extent.last_time = last;
      extent.last_thread = thread;
    }
    return extent;
  }

 private:
  // Two of the times come with the one before, since they may be of the very instant of a reception.
  struct Row {
    uint64_t first = kNever;
    uint64_t last_event = kNever;
    uint64_t last_work = 0;
    uint64_t last_arrival = 0;
    uint64_t busy_until = 0;
    uint64_t busy_before = 0;
    uint64_t waiting_since = 0;
    uint64_t waited_before = 0;
  };

  uint32_t task_of(uint32_t thread) const { return header_.topology.threads[thread].task; }

  void reach(uint32_t thread, uint64_t time) {
    receive_before(time);
    Row& row = rows_[thread];
    if (std::exchange(row.last_event, time) == kNever) lives_.start(thread, time);
    row.first = std::min(row.first, time);
  }

  void become_free(uint32_t thread, uint64_t time, const model::Category& category) {
    Row& row = rows_[thread];
    if (category.holds_regions && row.busy_until != time)
      row.busy_before = std::exchange(row.busy_until, time);
  }

  // Outside MPI nothing marks a wait. The receiver is taken to have been free since it last ended a region.
  void receive(const Reception& reception) {
    Row& row = rows_[reception.receiver];
    const uint64_t time = reception.time;
    if (reception.is_arrival) row.last_arrival = time;
    if (mpi_.add(reception) || !reception.is_arrival) return;
    const uint64_t free_since = std::max({row.busy_until < time ? row.busy_until : row.busy_before,
                                          row.waiting_since < time ? row.waiting_since : row.waited_before,
                                          reception.awaited < time ? reception.awaited : 0});
    if (reception.sending.time > free_since)
      waits_.add(reception.receiver, time, inferred(reception.sending));
  }

  void receive_before(uint64_t time) {
    for (; receptions_.peek() != nullptr && receptions_.peek()->time < time; receptions_.pop())
      receive(*receptions_.peek());
  }

  const model::Header& header_;
  io::SpillSorter<Reception>::Reader receptions_;
  Waits& waits_;
  MpiWaits mpi_;
  ThreadWaits threads_;
  LifeWaits lives_;
  std::vector<Row> rows_;
};

}  // namespace

Extent find_waits(model::Trace& trace, Waits& waits) {
  ReceptionLister lister;
  if (trace.header().message_count > 0) trace.replay(lister);
  lister.receptions.finish();
  Finder finder(trace.header(), lister.receptions, waits);
  trace.replay(finder);
  Extent extent = finder.finish();
  extent.backward_messages = lister.backward;
  waits.sorted().finish();
  return extent;
}

}  // namespace extrae::report::critical
