// Uses the classes for attributes, categories and spans. As C++20 it also runs a coroutine.
#include <atomic>
#include <extrae/extrae.hpp>
#include <filesystem>
#include <memory>
#include <new>
#include <string>
#include <thread>
#include <utility>

#ifdef __cpp_impl_coroutine
#include <extrae/coroutine.hpp>
#endif

namespace {

enum class Level : unsigned char { kHigh = 200 };

void every_type() {
  constexpr const char* kKey = "constant";
  const std::atomic<size_t> size{7};
  const std::atomic<Level> level{Level::kHigh};
  const char full[2] = {'a', 'b'};  // NOLINT(modernize-avoid-c-arrays)
  const extrae_widest_t_ least = extrae_widest_t_{INT64_MIN} - 1;
  EXTRAE_SCOPE("types", kKey, true, "size", size, "level", level, "full", full, "wide", least, "temporary",
               std::string(40, 't'), "view", std::string_view("cut here", 3), "path",
               std::filesystem::path("/a") / "b", "null", nullptr, "empty", std::string_view());
}

void categories() {
  const auto flush = extrae::Region::in("io", "flush");
  const extrae::Key turn("turn");
  const extrae::Scope outer(extrae::Region("outer"));
  for (int index = 0; index < 3; ++index) {
    const extrae::Scope scope(flush);
    extrae::enable("io", index != 0);
    extrae::attribute(turn, index);
    outer.attribute(std::string("last"), index).attribute("recorded", scope.is_recorded());
  }
}

void unrecorded_span() {
  EXTRAE_SCOPE("loop");
  extrae::enable("background", false);
  const extrae::Span span(extrae::Region::in("background", "compact"));
  auto work = span.enter();
  EXTRAE_ATTRIBUTE("wrong", 1);
  work.leave();
  EXTRAE_ATTRIBUTE("right", 1);
}

void pool() {
  extrae::Span span("request");
  span.attribute("id", 1);
  auto task = span.wrap([owned = std::make_unique<int>(4)](int more) mutable {
    EXTRAE_SCOPE("query", "rows", *owned += more);
    const extrae::Span part("part");
  });
  std::thread([&task, moved = std::move(span)]() mutable {
    task(1);
    moved.attribute("status", "ok").end();
    moved.attribute("late", 1);
  }).join();
}

#ifdef __cpp_impl_coroutine
// NOLINTBEGIN(readability-identifier-naming, readability-convert-member-functions-to-static)
struct Detached {
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

struct Parked {
  struct Awaiter : std::suspend_always {
    std::coroutine_handle<>* place;
    void await_suspend(std::coroutine_handle<> coroutine) const { *place = coroutine; }
    int await_resume() const { return 9; }
  };
  Awaiter operator co_await() const { return {{}, place}; }
  std::coroutine_handle<>* place;
};

struct Refused : std::suspend_always {
  void await_suspend(std::coroutine_handle<> /*coroutine*/) const { throw std::bad_alloc(); }
};

// It starts when it is awaited, and both ways are symmetric transfers.
struct Lazy : std::suspend_always {
  struct promise_type {
    struct Return : std::suspend_always {
      std::coroutine_handle<> await_suspend(std::coroutine_handle<promise_type> ended) const noexcept {
        return ended.promise().caller;
      }
    };
    Lazy get_return_object() { return {{}, std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    Return final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
    std::coroutine_handle<> caller;
  };
  std::coroutine_handle<> await_suspend(std::coroutine_handle<> caller) const {
    coroutine.promise().caller = caller;
    return coroutine;
  }
  void await_resume() const { coroutine.destroy(); }
  std::coroutine_handle<promise_type> coroutine;
};
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

// NOLINTNEXTLINE(misc-no-recursion)
Lazy descend(int depth, std::coroutine_handle<>* place, extrae::SpanRef span = extrae::current_span()) {
  auto work = span.enter();
  {
    EXTRAE_SCOPE("down");
  }
  if (depth > 1) {
    co_await extrae::across(work, descend(depth - 1, place));
  } else {
    const int rows = co_await extrae::across(work, Parked{place});
    EXTRAE_ATTRIBUTE("rows", rows);
  }
  EXTRAE_SCOPE("up");
}

Detached serve(int id, std::coroutine_handle<>* place) {
  extrae::Span span("served");
  span.attribute("id", id);
  auto work = span.enter();
  co_await extrae::across(work, std::suspend_never());
  {
    EXTRAE_SCOPE("parse", "id", id);
  }
  co_await extrae::across(work, descend(3, place));
  try {
    co_await extrae::across(work, Refused());
  } catch (const std::bad_alloc&) {
    EXTRAE_ATTRIBUTE("refused", true);
  }
  EXTRAE_SCOPE("render", "id", id);
}

void coroutines() {
  std::coroutine_handle<> first;
  std::coroutine_handle<> second;
  serve(1, &first);
  serve(2, &second);
  {
    EXTRAE_SCOPE("idle", "in span", extrae::current_span().is_recorded());
  }
  std::thread(first).join();
  second();
}
#else
void coroutines() {}
#endif

}  // namespace

int main() {
  every_type();
  categories();
  unrecorded_span();
  pool();
  coroutines();
}
