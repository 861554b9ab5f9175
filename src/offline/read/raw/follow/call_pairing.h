// Pairs the beginnings and ends of a followed process's calls, and tells the listener.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <vector>

#include "offline/read/raw/follow/call_stack.h"
#include "offline/read/raw/follow/followed_clock.h"

namespace extrae::raw {

// The beginning or the end of a call. The end of an event's call has the value 0.
struct Edge {
  Callee callee;
  bool is_enter = false;
  uint32_t call = 0;  // as in a `leave_call`, or 0
  uint64_t ticks = 0;
};

class CallPairing {
 public:
  CallPairing(const RawFile& file, CallListener& listener)
      : file_(file), listener_(listener), names_(listener), clock_(file) {}

  void define(const Record& record);
  const FollowedNames& names() const { return names_; }
  const FollowedClock& clock() const { return clock_; }
  bool is_at_size_limit() const { return is_at_size_limit_; }

  // False for an end that has no beginning.
  bool take(CallStack& stack, const Edge& edge);
  // Any thread may write to a track, so its edges wait until they can be put in order. An edge at a time of
  // the caller's was `recorded` later.
  void take_on_track(uint64_t track, const Edge& edge, uint64_t recorded);
  void take_whole(uint32_t region, uint64_t begin, uint64_t duration);

  // Records that are older than `until_ticks` are missing, and may have been of any track.
  void lose(Loss loss, uint64_t until_ticks);

  // After each read of the files, with its result.
  void end_pass(bool is_complete, bool is_last);
  bool has_waiting() const { return !held_.empty() || !unnamed_.empty(); }
  // Tells the listener of the losses since the last call.
  void tell_losses(bool is_first_poll);

  using Visit = std::function<void(const FollowedCall&)>;
  void visit_open(const CallStack& stack, uint64_t now, const Visit& visit);
  void visit_open_on_tracks(uint64_t now, const Visit& visit);

 private:
  struct Held {
    uint64_t recorded;
    uint64_t track;
    Edge edge;
  };
  struct Track {
    CallStack stack;
    uint64_t latest = 0;  // the time of its last edge
    bool is_open() const { return !stack.open().empty(); }
  };
  struct Span {
    uint64_t latest;  // the time of the one edge that has come
    uint64_t id;      // of its call; 0 if that edge is its end
    bool is_open() const { return id != 0; }
  };

  void play_older_half();
  void play(const Held& held);
  void take_on_span(uint64_t span, const Edge& edge);
  TickCall call_of(uint64_t span, Span begun, uint64_t end) const;
  void finish(TickCall call);
  FollowedCall in_ns(const TickCall& call) const;
  void note(Loss loss) { losses_ |= 1U << static_cast<unsigned>(loss); }

  const RawFile& file_;
  CallListener& listener_;
  FollowedNames names_;
  FollowedClock clock_;
  bool is_at_size_limit_ = false;
  uint64_t calls_ = 0;
  unsigned losses_ = 0;  // a bit for each kind

  std::vector<Held> held_;
  uint64_t played_early_until_ = 0;
  uint64_t latest_held_ = 0;
  uint64_t settled_until_ = 0;  // every edge before one that is this old has come, once a pass is complete
  uint64_t missing_until_ = 0;
  bool misses_until_now_ = false;
  bool has_missed_until_now_ = false;  // in any pass
  std::unordered_map<uint64_t, Track> tracks_;
  size_t open_on_tracks_ = 0;
  std::unordered_map<uint64_t, Span> spans_;

  std::vector<TickCall> unnamed_;  // finished, and waiting for a definition
  size_t unnamed_before_pass_ = 0;
};

}  // namespace extrae::raw
