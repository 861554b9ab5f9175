// Passes on what belongs to one member's share of a replay.
#pragma once

#include <functional>

#include "offline/classic/trace.h"

namespace extrae::raw {

class ShareFilter final : public classic::Sink {
 public:
  ShareFilter(classic::Sink& sink, std::function<bool(uint32_t thread)> has_thread)
      : sink_(sink), has_thread_(std::move(has_thread)) {}

  // Until this is called, every record is dropped.
  void open() { is_open_ = true; }

  void events(model::Location location, uint64_t time, std::span<const classic::Event> events) override {
    if (is_open_ && has_thread_(location.thread)) sink_.events(location, time, events);
  }
  void state(const model::State& state) override {
    if (is_open_) sink_.state(state);
  }
  void arrow(const model::Arrow& arrow) override {
    if (is_open_) sink_.arrow(arrow);
  }
  void operation(const model::Operation& operation, classic::Event call) override {
    if (is_open_) sink_.operation(operation, call);
  }

 private:
  classic::Sink& sink_;
  std::function<bool(uint32_t)> has_thread_;
  bool is_open_ = false;
};

}  // namespace extrae::raw
