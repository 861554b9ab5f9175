// The records of a trace. Times are nanoseconds from its start.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/model/mpi.h"

namespace extrae::model {

inline constexpr uint32_t kNoCpu = UINT32_MAX;

struct Location {
  uint32_t thread = 0;
  uint32_t cpu = kNoCpu;

  bool operator==(const Location&) const = default;
};

// A region from its beginning to its end on one thread. It stays at its address while it is open.
struct Slice {
  Region region;
  Location location;
  uint64_t begin = 0;
  uint64_t number = 0;  // in order of beginning, through the whole replay
  uint32_t slot = 0;    // small, and no other open slice has it; see PerSlice
  uint32_t depth = 0;   // within its category
  // Its neighbours among the thread's open slices, in order of beginning. They change as those end.
  Slice* outer = nullptr;
  Slice* inner = nullptr;
  Slice* caller = nullptr;  // the next outer one of its category
  std::vector<Attribute> attributes;
  size_t attributes_at_begin = 0;

  const Category& category() const { return *region.category; }
  Attributes later_attributes() const { return Attributes(attributes).subspan(attributes_at_begin); }
};

struct End {
  enum class Cause : uint8_t {
    kRecorded,
    kReplaced,    // by the next slice of a category that does not nest
    kEndOfTrace,  // it was still open
  };

  Location location;
  uint64_t time = 0;
  // False if either end was not recorded, or lies outside a cut. The length is then no duration of a call.
  bool is_measured = true;
  Cause cause = Cause::kRecorded;
  const Slice* innermost = nullptr;  // of those that stay open on the thread
};

// The slice itself if it is among the regions of the tables, or else the nearest such one around it.
inline const Slice* nearest_region(const Slice* slice) {
  while (slice != nullptr && !slice->category().holds_regions) slice = slice->outer;
  return slice;
}

// What a consumer keeps for each open slice.
template <typename Data>
class PerSlice {
 public:
  // It may move the others. The result holds whatever an earlier slice left there.
  Data& add(const Slice& slice) {
    if (slice.slot >= data_.size()) [[unlikely]]
      data_.resize(size_t{slice.slot} + 1);
    return data_[slice.slot];
  }
  Data& operator[](const Slice& slice) { return data_[slice.slot]; }
  std::span<Data> all() { return data_; }

 private:
  std::vector<Data> data_;
};

// In a recording of ours, the states of one thread never overlap. In another tool's trace they may.
struct State {
  Location location;
  uint64_t begin = 0;
  uint64_t end = 0;
  uint32_t state = 0;  // see states.h
};

// A message or a flow. In a recording of ours it never arrives before it was sent; in another tool's it may.
struct Arrow {
  Location sender;
  Location receiver;
  uint64_t sent = 0;      // when the program sent it: Paraver's logical send
  uint64_t received = 0;  // when the program had it: the physical receive
  uint64_t departed = 0;  // the physical send
  uint64_t awaited = 0;   // the logical receive
  uint64_t size = 0;
  int64_t tag = 0;
  bool is_flow = false;                     // it hands over work, and has no size or tag
  uint32_t communicator = kNoCommunicator;  // among those of Header::mpi
};

inline Arrow flow(Location sender, uint64_t sent, Location receiver, uint64_t received) {
  return {sender, receiver, sent, received, sent, received, 0, 0, true};
}

// It gets the records in order of time: a state at its beginning, an arrow at its departure, and an operation
// at its end, before the end of its call. Every slice that begins also ends.
class Sink {
 public:
  virtual ~Sink() = default;

  virtual void begin(const Slice& /*slice*/) {}
  // The slice, which is the innermost of its category, has a new last attribute. That may replace another.
  virtual void annotate(const Slice& /*slice*/, Location /*location*/, uint64_t /*time*/) {}
  virtual void end(const Slice& /*slice*/, const End& /*end*/) {}
  // An end came with nothing of that category open. Only Paraver can show that.
  virtual void stray_end(Location /*location*/, uint64_t /*time*/, const Category& /*category*/) {}

  virtual void metric(Location /*location*/, uint64_t /*time*/, const Metric& /*metric*/,
                      const Number& /*value*/) {}
  virtual void instant(Location /*location*/, uint64_t /*time*/, Region /*region*/,
                       Attributes /*attributes*/) {}
  // The function that was running, with its line and its callers as attributes.
  virtual void sample(Location location, uint64_t time, Region function, Attributes stack) {
    instant(location, time, function, stack);
  }
  virtual void state(const State& /*state*/) {}
  virtual void arrow(const Arrow& /*arrow*/) {}
  virtual void operation(const Operation& /*operation*/) {}
};

}  // namespace extrae::model
