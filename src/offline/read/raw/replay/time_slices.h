// Cuts a trace into stretches of time that hold about as many records each.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "offline/model/trace.h"
#include "offline/read/raw/source.h"

namespace extrae::raw {

// Both ends are included. An empty one has `last` just before `first`, and only slice 0 starts at 0.
struct TimeSlice {
  uint64_t first = 0;
  uint64_t last = UINT64_MAX;
};

// It reads only the headers of chunks. The sources must have been surveyed.
TimeSlice time_slice(ChunkStore& store, const std::vector<Source>& sources, uint32_t index, uint32_t count);

// Drops what comes before a slice.
class SliceGate final : public model::Sink {
 public:
  explicit SliceGate(model::Sink& sink) : sink_(sink) {}

  void open() { is_open_ = true; }

  void events(model::Location location, uint64_t time, std::span<const model::Event> events) override {
    if (is_open_) sink_.events(location, time, events);
  }
  void state(const model::State& state) override {
    if (is_open_) sink_.state(state);
  }
  void message(const model::Message& message) override {
    if (is_open_) sink_.message(message);
  }

 private:
  model::Sink& sink_;
  bool is_open_ = false;
};

}  // namespace extrae::raw
