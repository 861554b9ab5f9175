// Tracy's client with no viewer attached: it keeps everything in memory, and writes nothing.
#include <array>
#include <tracy/Tracy.hpp>

#include "contender.h"

contest::Calls contest::calls() {
  static constexpr std::array<const char*, kTypes> kPlots{"a", "b", "c", "d"};
  Calls all =
      events({}, [](unsigned type, uint64_t value) { TracyPlot(kPlots[type], static_cast<int64_t>(value)); });
  all.insert({"scope", {{}, [](uint64_t) { ZoneScopedN("work"); }, 2}});
  const auto with_value = [](uint64_t count) {
    ZoneScopedN("work");
    ZoneValue(count);
  };
  const auto with_text = [](uint64_t) {
    ZoneScopedN("work");
    ZoneText(query.data(), query.size());
  };
  all.insert({{"scope with integer", {{}, with_value}}, {"scope with text", {{}, with_text}}});
  return all;
}
