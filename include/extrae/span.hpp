// Spans: calls that overlap freely and end on any thread, and the work that threads do for them.
//
//   extrae::Span span("request");
//   span.attribute("id", id);
//   pool.post(span.wrap([&] { EXTRAE_SCOPE("query"); ... }));
#ifndef EXTRAE_SDK_SPAN_HPP
#define EXTRAE_SDK_SPAN_HPP

#include <cstdint>
#include <ctime>
#include <type_traits>
#include <utility>

#include "interface.h"
#include "regions.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

// While it lives, the calling thread works for a span, and the regions that it enters belong to that span.
class [[nodiscard]] SpanWork {
 public:
  explicit SpanWork(extrae_span_t span) noexcept : span_(span) { enter(); }
  ~SpanWork() { leave(); }
  SpanWork(const SpanWork&) = delete;
  SpanWork& operator=(const SpanWork&) = delete;

  // For around a suspension: leave on one thread, and enter again on any. Each does nothing a second time.
  void leave() noexcept { EXTRAE_CALL_(if (is_entered()) Extrae_leave_span(std::exchange(work_, {}))); }
  void enter() noexcept {
    EXTRAE_CALL_(if (!is_entered() && (span_ != 0 || EXTRAE_IS_STARTED_())) work_ = Extrae_enter_span(span_));
  }
  bool is_entered() const noexcept { return work_.span != 0 || work_.scope != 0; }

 private:
  extrae_span_t span_;
  extrae_work_t work_{0, 0, 0};
};

// What SpanRef::wrap gives. It can be copied, or called as a constant, if the callable can.
template <typename Callable>
class WrappedTask {
 public:
  // Region 0 is none.
  WrappedTask(extrae_span_t span, extrae_region_t region, Callable callable)
      : callable_(std::move(callable)), span_(span), region_(region), made_ns_(region != 0 ? now_ns() : 0) {}

  template <typename... Arguments, typename Same = Callable>
  std::invoke_result_t<Same&, Arguments...> operator()(Arguments&&... arguments) {
    const SpanWork work(span_);
    const Scope scope = begin();
    return callable_(std::forward<Arguments>(arguments)...);
  }
  template <typename... Arguments, typename Same = Callable,
            typename = std::enable_if_t<std::is_invocable_v<const Same&, Arguments...>>>
  decltype(auto) operator()(Arguments&&... arguments) const {
    const SpanWork work(span_);
    const Scope scope = begin();
    return callable_(std::forward<Arguments>(arguments)...);
  }

 private:
  static int64_t now_ns() noexcept {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return int64_t{time.tv_sec} * 1000000000 + time.tv_nsec;
  }

  Scope begin() const noexcept {
    extrae_handle_t_ handle{0, 0};
    EXTRAE_CALL_(
        handle = EXTRAE_BEGIN_IF_(
            region_ != 0 && is_recording(),
            detail::begin({region_, {extrae_integer_(EXTRAE_QUEUED_KEY, now_ns() - made_ns_, nullptr)}})));
    return Scope(handle);
  }

  Callable callable_;
  extrae_span_t span_;
  extrae_region_t region_;
  int64_t made_ns_;
};

// Names a span without owning it. It is one word, which any thread may copy and use, also after the span's
// end.
class SpanRef {
 public:
  SpanRef() = default;
  explicit SpanRef(extrae_span_t id) noexcept : id_(id) {}

  // For the C API.
  extrae_span_t id() const noexcept { return id_; }
  bool is_recorded() const noexcept { return id_ != 0; }

  template <typename Name, typename Value>
  const SpanRef& attribute(const Name& key, const Value& value) const noexcept {
    EXTRAE_CALL_(if (id_ != 0) detail::add_to_span(id_, detail::attribute_of(Key(key).number(), value)));
    return *this;
  }

  SpanWork enter() const noexcept { return SpanWork(id_); }

  // For a pool: calling the result works for this span, in a region with the time since this call as
  // queued_ns.
  template <typename Callable>
  auto wrap(Region region, Callable&& callable) const {
    return task(region.is_recording() ? region.number() : 0, std::forward<Callable>(callable));
  }
  template <typename Callable>
  auto wrap(const Text& name, Callable&& callable, const char* file = __builtin_FILE(),
            unsigned line = __builtin_LINE()) const {
    return task(is_recording() ? Region(name, file, line).number() : 0, std::forward<Callable>(callable));
  }
  template <typename Callable>
  auto wrap(Callable&& callable) const {
    return wrap("task", std::forward<Callable>(callable), nullptr, 0);
  }

 private:
  friend class Span;

  template <typename Callable>
  auto task(extrae_region_t region, Callable&& callable) const {
    return WrappedTask<std::decay_t<Callable>>(id_, region, std::forward<Callable>(callable));
  }

  extrae_span_t id_ = 0;
};

// The span that the calling thread works for, if any.
inline SpanRef current_span() noexcept {
  extrae_span_t id = 0;
  EXTRAE_CALL_(if (EXTRAE_IS_STARTED_()) id = Extrae_current_span());
  return SpanRef(id);
}

// From its construction until end() or its destruction, on any thread. Making one does not enter it.
class Span : public SpanRef {
 public:
  // None, as after a move.
  Span() = default;
  // It is a part of `parent`.
  explicit Span(Region region, SpanRef parent = current_span()) noexcept {
    EXTRAE_CALL_(if (region.is_recording()) id_ = Extrae_begin_span(region.number(), parent.id_, nullptr, 0));
  }
  explicit Span(const Text& name, SpanRef parent = current_span(), const char* file = __builtin_FILE(),
                unsigned line = __builtin_LINE()) noexcept {
    if (is_recording()) *this = Span(Region(name, file, line), parent);
  }
  Span(Span&& other) noexcept : SpanRef(std::exchange(other.id_, 0)) {}
  Span& operator=(Span&& other) noexcept {
    const extrae_span_t taken = std::exchange(other.id_, 0);
    end();
    id_ = taken;
    return *this;
  }
  ~Span() { end(); }

  template <typename Name, typename Value>
  Span& attribute(const Name& key, const Value& value) noexcept {
    SpanRef::attribute(key, value);
    return *this;
  }
  template <typename Name, typename Value>
  const Span& attribute(const Name& key, const Value& value) const noexcept {
    SpanRef::attribute(key, value);
    return *this;
  }

  SpanRef ref() const noexcept { return SpanRef(id_); }
  void end() noexcept { EXTRAE_CALL_(if (id_ != 0) Extrae_end_span(std::exchange(id_, 0))); }
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
