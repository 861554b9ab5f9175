// The C++17 API: the macros that macros.h lists, and classes for what macros cannot say.
//
//   void solve() {
//     EXTRAE_FUNCTION();
//     for (...) { EXTRAE_SCOPE("step"); EXTRAE_COUNTER("residual", step()); }
//   }
//
// Nothing throws, and everything may be used from any thread and from static constructors. With
// -DEXTRAE_DISABLE it all leaves no code and needs no library; files may differ in that.
#ifndef EXTRAE_SDK_EXTRAE_HPP
#define EXTRAE_SDK_EXTRAE_HPP

#if __cplusplus < 201703L
#error "extrae.hpp needs C++17; extrae.h works from C++11 on"
#endif

#include <cstdint>
#include <initializer_list>

#include "detail/names.hpp"
#include "detail/sites.h"

#ifdef EXTRAE_DISABLE
#define EXTRAE_NAMESPACE_ disabled
#else
#define EXTRAE_NAMESPACE_ enabled
#endif

// When disabled, the call is checked and then dropped.
#define EXTRAE_CALL_(...) \
  if constexpr (kIsEnabled) __VA_ARGS__

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

#ifdef EXTRAE_DISABLE
inline constexpr bool kIsEnabled = false;
#else
inline constexpr bool kIsEnabled = true;
#endif

inline constexpr extrae_comm_partner_t kThisTask = EXTRAE_COMM_PARTNER_MYSELF;

// False while tracing is off or paused.
inline bool is_recording() noexcept { return EXTRAE_IS_RECORDING(); }
inline void pause() noexcept { EXTRAE_CALL_(Extrae_shutdown()); }
inline void resume() noexcept { EXTRAE_CALL_(Extrae_restart()); }
inline void flush() noexcept { EXTRAE_CALL_(Extrae_flush()); }
inline void mark(const Text& text) noexcept { EXTRAE_CALL_(Extrae_mark(text.c_str())); }

// Records whatever the environment says, for as long as it lives.
//
//   extrae::Session session("run.pftrace");
//   extrae::Session session({{"output", "run.prv"}, {"dir", "/scratch"}});
class Session {
 public:
  struct Setting {
    Text name;
    Text value;
  };

  Session() noexcept : Session(std::initializer_list<Setting>()) {}
  // A template, so that braces can only mean settings.
  template <typename Path, typename = std::enable_if_t<std::is_convertible_v<const Path&, Text>>>
  explicit Session(const Path& output) noexcept : Session({Setting{"output", output}}) {}
  explicit Session(std::initializer_list<Setting> settings) noexcept {
    std::array<extrae_setting_t, 128> texts{};  // more than there are
    unsigned count = 0;
    for (const Setting& each : settings) {
      if (count < texts.size()) texts[count++] = {each.name.c_str(), each.value.c_str()};
    }
    EXTRAE_CALL_(id_ = Extrae_start(texts.data(), count));
    is_sound_ = id_ != 0;
  }
  ~Session() { stop(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // Ends it early. False if it never started, or an output could not be written.
  bool stop() noexcept {
    EXTRAE_CALL_(if (id_ != 0) is_sound_ = Extrae_stop(std::exchange(id_, 0)) != 0);
    return is_sound_;
  }

 private:
  int id_ = 0;
  bool is_sound_ = false;
};

// A region that is defined once, for a name that is known only at run time.
class Region {
 public:
  explicit Region(const Text& name, const char* file = __builtin_FILE(),
                  unsigned line = __builtin_LINE()) noexcept {
    EXTRAE_CALL_(number_ = Extrae_define_region(name.c_str(), file, line));
  }
  extrae_region_t number() const noexcept { return number_; }

 private:
  extrae_region_t number_ = 0;
};

// In a region until it is ended or destroyed. A call has a duration only if that happens on the same thread,
// and no later call of the region is still open.
class [[nodiscard]] Scope {
 public:
  explicit Scope(Region region) noexcept : Scope(is_recording() ? region.number() : 0) {}
  // 0 is none.
  explicit Scope(extrae_region_t region) noexcept : region_(region) {
    EXTRAE_CALL_(if (region != 0) scope_ = Extrae_begin_scope(region));
  }
  ~Scope() { end(); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  void end() noexcept { EXTRAE_CALL_(if (scope_ != 0) Extrae_end_scope(region_, std::exchange(scope_, 0))); }

 private:
  [[maybe_unused]] extrae_region_t region_;
  extrae_scope_t scope_ = 0;
};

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

// Something that has one value at a time on each thread. Viewers draw labelled values as slices.
class EventType {
 public:
  // Its number follows from the name.
  explicit EventType(const Text& name) noexcept { EXTRAE_CALL_(number_ = Extrae_define_type(name.c_str())); }
  EventType(extrae_type_t number, const Text& name) noexcept : number_(number) {
    EXTRAE_CALL_(Extrae_define_event_type(&number, name.c_str(), nullptr, nullptr, nullptr));
  }

  const EventType& label(int64_t value, const Text& text) const noexcept {
    EXTRAE_CALL_(Extrae_define_value(number_, static_cast<extrae_value_t>(value), text.c_str()));
    return *this;
  }
  void set(int64_t value) const noexcept { EXTRAE_EVENT(number_, static_cast<extrae_value_t>(value)); }
  void end() const noexcept { set(0); }
  extrae_type_t number() const noexcept { return number_; }

 private:
  extrae_type_t number_ = 0;
};

// An event type whose values are an enum's. In the trace each is 1 higher, since 0 means none. Enumerators
// from 0 to 127 are labelled by their names, if the enum is scoped or has a declared type. Others need a
// label.
template <typename Enum>
class EnumType {
 public:
  using Labels = std::initializer_list<std::pair<Enum, const char*>>;

  explicit EnumType(const Text& name, Labels labels = {}) noexcept : type_(name) { label_all(labels); }
  EnumType(extrae_type_t number, const Text& name, Labels labels = {}) noexcept : type_(number, name) {
    label_all(labels);
  }

  void set(Enum value) const noexcept { type_.set(value_of(value)); }
  void end() const noexcept { type_.end(); }
  extrae_type_t number() const noexcept { return type_.number(); }
  static constexpr int64_t value_of(Enum value) noexcept {
    return static_cast<int64_t>(static_cast<uint64_t>(value) + 1);
  }

 private:
  void label_all(Labels labels) const noexcept {
    type_.label(0, "End");
    for (const auto& [value, text] : labels) type_.label(value_of(value), text);
    if constexpr (kIsEnabled && detail::kHasFixedType<Enum>) {
      constexpr size_t kCount = std::is_same_v<std::underlying_type_t<Enum>, bool> ? 2 : 128;
      int64_t value = 0;
      for (const std::string_view name : detail::enumerator_names<Enum>(std::make_index_sequence<kCount>())) {
        bool needs_label = !name.empty();
        ++value;
        for (const auto& given : labels) needs_label = needs_label && value_of(given.first) != value;
        if (needs_label) type_.label(value, name);
      }
    }
  }

  EventType type_;
};

// A quantity, drawn as a graph on the row of each thread that sets it.
class Counter {
 public:
  explicit Counter(const Text& name, const Text& unit = "") noexcept {
    EXTRAE_CALL_(number_ = Extrae_define_counter(name.c_str(), unit.c_str()));
  }

  template <typename Number>
  void set(const Number& value) const noexcept {
    if (is_recording()) record(nullptr, number_, +value);
  }
  extrae_type_t number() const noexcept { return number_; }

  // For the macro and for tracks. Their unary plus turns an atomic, or a class that converts, into a number.
  template <typename Number>
  static void record(const extrae_place_t* place, extrae_type_t type, Number value) noexcept {
    if constexpr (!kIsEnabled) {
      EXTRAE_IGNORE_((static_cast<void>(place), static_cast<void>(type), value));
    } else if constexpr (std::is_floating_point_v<Number>) {
      Extrae_real_event_at(place, type, static_cast<double>(value));
    } else if (place == nullptr) {
      Extrae_event(type, static_cast<extrae_value_t>(value));
    } else {
      Extrae_event_at(place, type, static_cast<extrae_value_t>(value));
    }
  }

 private:
  extrae_type_t number_ = 0;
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
  explicit Track(const Text& name) noexcept { EXTRAE_CALL_(id_ = Extrae_define_track(name.c_str())); }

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
    using Period = typename Time::period;
    const auto ticks = time.time_since_epoch().count();
    return {id_, static_cast<int64_t>(static_cast<long double>(ticks) * (1e9L * Period::num / Period::den)),
            Time::clock::is_steady ? EXTRAE_CLOCK_MONOTONIC : EXTRAE_CLOCK_WALL};
  }

 private:
  extrae_track_t id_ = 0;
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#undef EXTRAE_CALL_
#undef EXTRAE_NAMESPACE_

#ifdef EXTRAE_DISABLE

#define EXTRAE_SCOPE(name) EXTRAE_IGNORE_(name)
#define EXTRAE_SCOPE_DYNAMIC(name) EXTRAE_IGNORE_(name)
#define EXTRAE_FUNCTION() static_cast<void>(0)
#define EXTRAE_BEGIN(handle, name) [[maybe_unused]] const int handle = (EXTRAE_IGNORE_(name), 0)
#define EXTRAE_END(handle) static_cast<void>(&(handle))
#define EXTRAE_COUNTER(name, ...) (EXTRAE_IGNORE_(name), EXTRAE_IGNORE_((__VA_ARGS__)))

#else

namespace extrae::detail {

[[gnu::cold]] inline extrae_region_t define_function(extrae_site_t* site, const char* signature) noexcept {
  return extrae_remember_(site,
                          Region(qualified_name(signature, site->name), site->file, site->line).number());
}

inline extrae_region_t function_of(extrae_site_t* site, const char* signature) noexcept {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return known != 0 ? known : define_function(site, signature);
}

}  // namespace extrae::detail

// A name that is not a constant would be remembered from the first pass, so it does not compile. Nor does a
// scope after an `if` without braces, since the site comes first.
#define EXTRAE_SITE_(site, name)                             \
  static extrae_site_t site = {name, __FILE__, __LINE__, 0}; \
  static_assert((name)[0] == (name)[0], "use EXTRAE_SCOPE_DYNAMIC or extrae::Counter for it")

#define EXTRAE_HOLD_(handle, region) ::extrae::Scope handle(EXTRAE_IS_RECORDING() ? (region) : 0U)

#define EXTRAE_SITE_SCOPE_(site, qualifier, handle, name) \
  EXTRAE_SITE_(site, name);                               \
  qualifier EXTRAE_HOLD_(handle, extrae_region_of_(&(site)))

#define EXTRAE_FUNCTION_SCOPE_(site)                             \
  static extrae_site_t site = {__func__, __FILE__, __LINE__, 0}; \
  const EXTRAE_HOLD_(EXTRAE_UNIQUE_(extrae_scope_),              \
                     ::extrae::detail::function_of(&(site), __PRETTY_FUNCTION__))

#define EXTRAE_BEGIN(handle, name) EXTRAE_SITE_SCOPE_(EXTRAE_UNIQUE_(extrae_site_), , handle, name)
#define EXTRAE_END(handle) (handle).end()
#define EXTRAE_SCOPE(name) \
  EXTRAE_SITE_SCOPE_(EXTRAE_UNIQUE_(extrae_site_), const, EXTRAE_UNIQUE_(extrae_scope_), name)
#define EXTRAE_FUNCTION() EXTRAE_FUNCTION_SCOPE_(EXTRAE_UNIQUE_(extrae_site_))
#define EXTRAE_SCOPE_DYNAMIC(name) \
  const EXTRAE_HOLD_(EXTRAE_UNIQUE_(extrae_scope_), ::extrae::Region(name, __FILE__, __LINE__).number())

#define EXTRAE_COUNTER(name, ...)                                                            \
  do {                                                                                       \
    EXTRAE_SITE_(extrae_site_, name);                                                        \
    if (EXTRAE_IS_RECORDING())                                                               \
      ::extrae::Counter::record(nullptr, extrae_counter_of_(&extrae_site_), +(__VA_ARGS__)); \
  } while (false)

#endif
#endif
