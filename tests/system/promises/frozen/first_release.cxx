// Every public name of extrae.hpp in the first release. Never edit it: a later release adds a file of its own.
// Its extension keeps the formatter and the linter away.
#include <chrono>
#include <extrae/extrae.hpp>
#include <filesystem>
#include <string>
#include <string_view>
#include <type_traits>

#define RETURNS(type, ...) static_assert(std::is_same_v<decltype(__VA_ARGS__), type> && noexcept(__VA_ARGS__))

enum class Phase { kLoad, kSolve };

static void regions(const std::string& text) {
  EXTRAE_FUNCTION();
  EXTRAE_SCOPE("literal");
  EXTRAE_SCOPE_DYNAMIC(text);
  EXTRAE_BEGIN(handle, "pair");
  EXTRAE_END(handle);
  const extrae::Region region("here");
  const extrae::Region placed(text, "file.cpp", 7);
  RETURNS(extrae_region_t, region.number());
  extrae::Scope scope(region);
  scope.end();
  const extrae::Scope by_number(placed.number());
  const extrae::VirtualThreadScope fiber(1);
}

static void values(const std::string& text) {
  const extrae::EventType named(text);
  const extrae::EventType numbered(1000, "Numbered");
  named.label(1, "one").label(2, text).set(1);
  named.end();
  RETURNS(extrae_type_t, numbered.number());

  const extrae::EnumType<Phase>::Labels labels = {{Phase::kLoad, "Loading"}};
  const extrae::EnumType<Phase> plain("Plain"), labelled("Labelled", labels), fixed(2000, "Fixed");
  const extrae::EnumType<Phase> both(2001, "Both", {{Phase::kLoad, "Loading"}});
  fixed.set(Phase::kSolve);
  fixed.end();
  RETURNS(extrae_type_t, fixed.number());
  static_assert(extrae::EnumType<Phase>::value_of(Phase::kLoad) == 1);

  const extrae::Counter count("Count"), heap("Heap", "bytes");
  count.set(1);
  heap.set(0.5);
  RETURNS(extrae_type_t, heap.number());
  extrae::Counter::record(nullptr, count.number(), 2);
  EXTRAE_COUNTER("Macro", 0.25);
  EXTRAE_EVENT(1000, 1);

  extrae::mark("literal");
  extrae::mark(text);
  extrae::mark(std::string_view(text));
  extrae::mark(std::filesystem::path(text));
  EXTRAE_MARK(text);
}

static void arrows_and_tracks() {
  EXTRAE_SEND(extrae::kThisTask, 1, 8, 0);
  EXTRAE_RECEIVE(extrae::kThisTask, 1, 8, 0);
  extrae::Flow flow;
  extrae::Flow moved(std::move(flow));
  flow = std::move(moved);
  flow.end();

  const extrae::Track track("Device");
  const auto now = std::chrono::steady_clock::now();
  track.span(extrae::Region("kernel"), now, now + std::chrono::microseconds(1));
  track.set(extrae::Counter("Load"), 0.5, now);
  track.mark("wall", std::chrono::system_clock::now());
  RETURNS(extrae_place_t, track.place(now));
}

[[maybe_unused]] static void other_sessions(const std::string& name) {
  const extrae::Session plain;
  const extrae::Session literal("run.prv");
  const extrae::Session text(name);
  const extrae::Session typed({extrae::Session::Setting{"output", name}});
}

int main() {
  extrae::Session session({{"output", "frozen.prv"}, {"dir", "raw"}});
  regions("text");
  values("text");
  arrows_and_tracks();
  extrae::pause();
  extrae::resume();
  extrae::flush();
  RETURNS(bool, extrae::is_recording());
  RETURNS(bool, session.stop());
  return extrae::kIsEnabled && EXTRAE_IS_RECORDING() && session.stop() ? 0 : 1;
}
