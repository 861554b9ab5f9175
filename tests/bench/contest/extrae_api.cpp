// Extrae's API, linked with this SDK or with BSC's library. The macros are ours alone.
#include <array>

#include "contender.h"
#include "extrae/extrae.hpp"

namespace {

constexpr extrae_type_t kFirstType = 1000;

#ifdef CONTEST_HAS_MACROS
// Each is a whole scope or span, with both its ends.
contest::Calls calls_with_attributes(const contest::Lifecycle& on) {
  const auto start_without_io = [] {
    Extrae_init();
    extrae::enable("io", false);
  };
  const auto in_io = [](uint64_t count) {
    EXTRAE_SCOPE_IN("io", "work", "n", count);
    benchmark::ClobberMemory();  // as the work in it would
  };
  const auto span = [](uint64_t) {
    static const extrae::Region request("request");
    const extrae::Span whole(request);
  };
  return {{"scope with integer", {on, [](uint64_t count) { EXTRAE_SCOPE("work", "n", count); }}},
          {"scope with text", {on, [](uint64_t) { EXTRAE_SCOPE("work", "sql", contest::query); }}},
          {"scope, tracing off", {{}, in_io}},
          {"scope, category disabled", {{start_without_io, Extrae_fini}, in_io}},
          {"span", {on, span}}};
}
#endif

void start_paused() {
  Extrae_init();
  Extrae_shutdown();
}

}  // namespace

contest::Calls contest::calls() {
  const Lifecycle on{Extrae_init, Extrae_fini};
  const Lifecycle paused{start_paused, Extrae_fini};
  Calls all = events(on, [](unsigned type, uint64_t value) { Extrae_event(kFirstType + type, value); });
  const auto four = [](uint64_t count) {
    static constexpr std::array kFour{kFirstType, kFirstType + 1, kFirstType + 2, kFirstType + 3};
    const std::array<extrae_value_t, 4> values{count, count + 1, count + 2, count + 3};
    Extrae_nevent(4, kFour.data(), values.data());
  };
  const auto one = [](uint64_t count) { Extrae_event(kFirstType, count); };
  all.insert({{"nevent", {on, four}}, {"off", {{}, one}}, {"paused", {paused, one}}});
#ifdef CONTEST_HAS_MACROS
  const auto scope = [](uint64_t) { EXTRAE_SCOPE("work"); };
  const auto macro = [](uint64_t count) { EXTRAE_EVENT(kFirstType, count); };
  all.insert({{"scope", {on, scope, 2}}, {"macro off", {{}, macro}}, {"macro paused", {paused, macro}}});
  all.merge(calls_with_attributes(on));
#endif
  return all;
}
