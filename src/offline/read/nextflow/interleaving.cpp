#include "offline/read/nextflow/interleaving.h"

#include <algorithm>
#include <variant>
#include <vector>

namespace extrae::raw {
namespace {

// Passes records on, later and on other rows.
class Shifter : public model::Sink {
 public:
  Shifter(model::Sink& sink, uint64_t delay, uint32_t rows) : sink_(sink), delay_(delay), rows_(rows) {}

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    location.thread += rows_;
    reach(time + delay_);
    sink_.events(location, time + delay_, events);
  }

  void state(const model::State& original) override {
    model::State state = original;
    state.location.thread += rows_;
    state.begin += delay_;
    state.end += delay_;
    reach(state.begin);
    sink_.state(state);
  }

  void message(const model::Message& original) override {
    model::Message message = original;
    message.sender.thread += rows_;
    message.receiver.thread += rows_;
    for (uint64_t* time : {&message.sent, &message.received, &message.departed, &message.awaited})
      *time += delay_;
    reach(message.departed);
    sink_.message(message);
  }

  void mpi_operation(const model::MpiOperation& original) override {
    model::MpiOperation operation = original;
    operation.thread += rows_;
    if (operation.peer != model::kNoTask) ++operation.peer;
    operation.begin += delay_;
    operation.end += delay_;
    sink_.mpi_operation(operation);
  }

 private:
  // Called before a record of that time is passed on.
  virtual void reach(uint64_t /*time*/) {}

  model::Sink& sink_;
  uint64_t delay_;
  uint32_t rows_;
};

// A replay cannot be paused, so one of the two waits in memory.
class Recording final : public model::Sink {
 public:
  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    records_.push_back({time, Events{location, {events.begin(), events.end()}}});
  }
  void state(const model::State& state) override { records_.push_back({state.begin, state}); }
  void message(const model::Message& message) override { records_.push_back({message.departed, message}); }

  void sort() { std::ranges::stable_sort(records_, {}, &Record::time); }

  void play_until(uint64_t last, model::Sink& sink) {
    for (; next_ < records_.size() && records_[next_].time <= last; ++next_) {
      const auto& [time, content] = records_[next_];
      if (const auto* events = std::get_if<Events>(&content))
        sink.events(events->location, time, events->events);
      if (const auto* state = std::get_if<model::State>(&content)) sink.state(*state);
      if (const auto* message = std::get_if<model::Message>(&content)) sink.message(*message);
    }
  }

 private:
  struct Events {
    model::Location location;
    std::vector<model::Event> events;
  };
  struct Record {
    uint64_t time;
    std::variant<Events, model::State, model::Message> content;
  };

  std::vector<Record> records_;
  size_t next_ = 0;
};

class Interleaver final : public Shifter {
 public:
  Interleaver(model::Sink& sink, uint64_t delay, uint32_t rows, Recording& other)
      : Shifter(sink, delay, rows), audience_(sink), other_(other) {}

 private:
  void reach(uint64_t time) override { other_.play_until(time, audience_); }

  model::Sink& audience_;
  Recording& other_;
};

}  // namespace

void replay_interleaved(DelayedTrace first, DelayedTrace second, std::span<const model::Message> links,
                        model::Sink& sink) {
  Recording recording;
  Shifter delayed(recording, first.delay, 0);
  first.trace.replay(delayed);
  for (const model::Message& link : links) recording.message(link);
  recording.sort();
  const auto rows = static_cast<uint32_t>(first.trace.header().topology.threads.size());
  Interleaver interleaver(sink, second.delay, rows, recording);
  second.trace.replay(interleaver);
  recording.play_until(UINT64_MAX, sink);
}

}  // namespace extrae::raw
