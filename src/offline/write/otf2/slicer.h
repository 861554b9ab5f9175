// Turns events into the beginnings and ends of slices, and keeps those of regions on one stack for each
// thread. Both passes go through it, so the second meets no crossing that the first did not report.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "offline/model/open_slices.h"
#include "offline/write/otf2/share.h"
#include "offline/write/otf2/vocabulary.h"

namespace extrae::writers::otf2 {

class Slicer {
 public:
  // What it is told of a thread happens at the time of the latest instant().
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void instant(uint64_t time) = 0;
    // For a counter or an instant.
    virtual void count(uint32_t thread, Type& type, int64_t value) = 0;
    virtual void begin(uint32_t thread, Type& type, int64_t value) = 0;
    virtual void end(uint32_t thread, Type& type, int64_t value) = 0;
    // A slice of `outer` is about to end, while one of `inner` that began inside it goes on.
    virtual void cross(Type& outer, Type& inner) = 0;
  };

  // It passes over threads that are not in the share.
  Slicer(size_t thread_count, const Share& share, Vocabulary& vocabulary, Listener& listener)
      : share_(share), vocabulary_(vocabulary), listener_(listener), threads_(thread_count) {}

  void add(uint32_t thread, uint64_t time, std::span<const model::Event> events);
  // Ends the slices that are still open.
  analysis::SliceRepairs finish(uint64_t time);

 private:
  struct Thread {
    std::vector<std::pair<Type*, analysis::OpenSlices>> open;
    std::vector<Type*> stack;
  };
  struct Step {
    Type* type;  // null once taken
    int64_t value;
    bool is_end;
  };

  struct Gathered {
    uint32_t thread;
    model::Event event;
  };

  void add_gathered();
  void switch_to(uint32_t thread);
  analysis::OpenSlices& open_slices(Type& type);
  void add_event(const model::Event& event);
  void take_steps();
  void take(Step& step);

  const Share& share_;
  Vocabulary& vocabulary_;
  Listener& listener_;
  std::vector<std::unique_ptr<Thread>> threads_;  // null while it has nothing open, as most have
  std::unique_ptr<Thread> spare_;
  analysis::SliceRepairs repairs_;
  std::vector<Gathered> gathered_;  // the events of all threads at one time
  uint64_t gathered_time_ = 0;
  // The present instant.
  uint32_t thread_ = UINT32_MAX;
  uint64_t time_ = 0;
  size_t event_count_ = 0;
  std::vector<Step> steps_;
};

}  // namespace extrae::writers::otf2
