// Rows other than a thread's own, and arrows between rows.
#ifndef EXTRAE_SDK_TRACKS_HPP
#define EXTRAE_SDK_TRACKS_HPP

#include <array>
#include <cstdint>
#include <string_view>

#include "events.hpp"
#include "regions.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

inline constexpr extrae_comm_partner_t kThisTask = EXTRAE_COMM_PARTNER_MYSELF;

// The calling thread works for that virtual thread until the end of the block, and then for the one of the
// scope around this one, if any.
class [[nodiscard]] VirtualThreadScope {
 public:
  explicit VirtualThreadScope(unsigned id) noexcept : id_(id) {
    EXTRAE_CALL_({
      outer_ = std::exchange(innermost(), this);
      Extrae_resume_virtual_thread(id);
    })
  }
  ~VirtualThreadScope(){EXTRAE_CALL_({
    innermost() = outer_;
    outer_ != nullptr ? Extrae_resume_virtual_thread(outer_->id_) : Extrae_suspend_virtual_thread();
  })} VirtualThreadScope(const VirtualThreadScope&) = delete;
  VirtualThreadScope& operator=(const VirtualThreadScope&) = delete;

 private:
  static const VirtualThreadScope*& innermost() noexcept {
    static thread_local const VirtualThreadScope* scope = nullptr;
    return scope;
  }

  unsigned id_;
  const VirtualThreadScope* outer_ = nullptr;
};

// An arrow within the process: it starts where it is made, and ends at the first end(). Move it along with
// the work.
class Flow {
 public:
  Flow() noexcept { EXTRAE_CALL_(if (is_recording()) id_ = Extrae_begin_flow()); }
  Flow(Flow&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  Flow& operator=(Flow&& other) noexcept {
    id_ = std::exchange(other.id_, 0);
    return *this;
  }

  void end() noexcept { EXTRAE_CALL_(if (id_ != 0) Extrae_end_flow(std::exchange(id_, 0))); }

 private:
  extrae_flow_t id_ = 0;
};

// A row that belongs to no thread. Times are the caller's, from std::chrono's steady_clock or system_clock.
class Track {
 public:
  explicit Track(const Text& name) noexcept {
    EXTRAE_CALL_({
      epoch_ = __atomic_load_n(Extrae_gate, __ATOMIC_RELAXED);
      id_ = Extrae_define_track(name.c_str());
      const std::string_view text = name.c_str() != nullptr ? name.c_str() : "";
      if (text.size() < name_.size()) text.copy(name_.data(), text.size());
    })
  }

  template <typename Time>
  void span(Region region, Time begin, Time end) const noexcept {
    const extrae_place_t where = place(begin);
    EXTRAE_CALL_(Extrae_span_at(&where, region.number(), place(end).time_ns));
  }
  template <typename Number, typename Time>
  void set(Counter counter, const Number& value, Time time) const noexcept {
    const extrae_place_t where = place(time);
    Counter::record(&where, counter.number(), +value);
  }
  template <typename Time>
  void mark(const Text& text, Time time) const noexcept {
    const extrae_place_t where = place(time);
    EXTRAE_CALL_(Extrae_mark_at(&where, text.c_str()));
  }

  // For the C API's other calls that take a place.
  template <typename Time>
  extrae_place_t place(Time time) const noexcept {
    EXTRAE_CALL_(name_if_new());
    using Period = typename Time::period;
    const auto ticks = time.time_since_epoch().count();
    return {id_, static_cast<int64_t>(static_cast<long double>(ticks) * (1e9L * Period::num / Period::den)),
            Time::clock::is_steady ? EXTRAE_CLOCK_MONOTONIC : EXTRAE_CLOCK_WALL};
  }

 private:
  // A bounded recording may drop the name with the records of its time, and the gate then changes.
  void name_if_new() const noexcept {
    const uint32_t epoch = __atomic_load_n(Extrae_gate, __ATOMIC_RELAXED);
    if (epoch == __atomic_load_n(&epoch_, __ATOMIC_RELAXED) || epoch == EXTRAE_GATE_CLOSED) return;
    if (name_[0] != '\0') Extrae_name_track(id_, name_.data());
    __atomic_store_n(&epoch_, epoch, __ATOMIC_RELAXED);
  }

  extrae_track_t id_ = 0;
  mutable uint32_t epoch_ = 0;  // in which it last gave its name; threads may race, since twice is harmless
  std::array<char, 116>
      name_{};  // not a string, so that a static track outlives every thread; empty if too long
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
