// Uses the classes for attributes, categories and spans. As C++20 it also runs a coroutine.
#include <atomic>
#include <extrae/extrae.hpp>
#include <filesystem>
#include <memory>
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
// NOLINTEND(readability-identifier-naming, readability-convert-member-functions-to-static)

Detached serve(int id, std::coroutine_handle<>* place) {
  extrae::Span span("served");
  span.attribute("id", id);
  auto work = span.enter();
  co_await extrae::across(work, std::suspend_never());
  {
    EXTRAE_SCOPE("parse", "id", id);
  }
  const int rows = co_await extrae::across(work, Parked{place});
  EXTRAE_SCOPE("render", "id", id, "rows", rows);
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
  pool();
  coroutines();
}
