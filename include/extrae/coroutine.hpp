// For C++20 coroutines, whose work for a span must stop while they are suspended.
//
//   Task<Rows> query(extrae::SpanRef span = extrae::current_span()) {   // the caller's span
//     auto work = span.enter();
//     co_return co_await extrae::across(work, socket.read());           // it may resume on another thread
//   }
//
//   extrae::Span span("request");
//   auto work = span.enter();
//   auto rows = co_await extrae::across(work, query());
//   EXTRAE_SCOPE("render");                                             // this belongs to the span
//
// Each coroutine enters the span itself, since the one that awaits it cannot tell when it runs.
#ifndef EXTRAE_SDK_COROUTINE_HPP
#define EXTRAE_SDK_COROUTINE_HPP

#include <coroutine>
#include <type_traits>
#include <utility>

#include "extrae.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

// What `across` gives. It refers to both arguments, so await it in the same expression.
template <typename Awaitable>
class [[nodiscard]] Across {
 public:
  Across(SpanWork& work, Awaitable&& awaitable)
      : work_(work), awaiter_(awaiter_of(std::forward<Awaitable>(awaitable))) {}

  bool await_ready() { return awaiter_.await_ready(); }
  // The work is left first, since another thread may resume the coroutine before this returns.
  template <typename Promise>
  auto await_suspend(std::coroutine_handle<Promise> coroutine) {
    must_enter_ = work_.is_entered();
    work_.leave();
#ifdef __cpp_exceptions
    try {
      return awaiter_.await_suspend(coroutine);
    } catch (...) {
      // The coroutine goes on, and await_resume is not called.
      if (must_enter_) work_.enter();
      throw;
    }
#else
    return awaiter_.await_suspend(coroutine);
#endif
  }
  decltype(auto) await_resume() {
    if (must_enter_) work_.enter();
    return awaiter_.await_resume();
  }

 private:
  static decltype(auto) awaiter_of(Awaitable&& awaitable) {
    if constexpr (requires { std::forward<Awaitable>(awaitable).operator co_await(); }) {
      return std::forward<Awaitable>(awaitable).operator co_await();
    } else if constexpr (requires { operator co_await(std::forward<Awaitable>(awaitable)); }) {
      return operator co_await(std::forward<Awaitable>(awaitable));
    } else {
      return std::forward<Awaitable>(awaitable);
    }
  }

  SpanWork& work_;
  decltype(awaiter_of(std::declval<Awaitable>())) awaiter_;
  bool must_enter_ = false;
};

// Awaits the same as `awaitable`. If that suspends, the work is left before and entered again after.
template <typename Awaitable>
Across<Awaitable> across(SpanWork& work, Awaitable&& awaitable) {
  return {work, std::forward<Awaitable>(awaitable)};
}

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
