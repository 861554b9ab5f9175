// A scenario is a traced program that is written beside the test that checks it. The test executable runs it
// in a fresh process when called as `scenario NAME ARGUMENT...` from a Sandbox.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "extrae/extrae.h"

namespace test {

using Arguments = std::vector<std::string>;

inline std::map<std::string, void (*)(const Arguments&)>& scenarios() {
  static std::map<std::string, void (*)(const Arguments&)> all;
  return all;
}

inline void define_type(extrae_type_t type, const char* name,
                        const std::map<extrae_value_t, const char*>& labels = {}) {
  std::vector<extrae_value_t> values;
  std::vector<const char*> texts;
  for (const auto& [value, text] : labels) {
    values.push_back(value);
    texts.push_back(text);
  }
  const auto count = static_cast<unsigned>(values.size());
  Extrae_define_event_type(&type, name, &count, values.data(), texts.data());
}

inline void emit_range(extrae_type_t type, extrae_value_t first, extrae_value_t last) {
  for (extrae_value_t value = first; value <= last; ++value) Extrae_event(type, value);
}

inline void claim_task(unsigned id) {
  static unsigned claimed = 0;
  claimed = id;
  Extrae_set_taskid_function([] { return claimed; });
}

inline void communicate(extrae_user_communication_t end) {
  extrae_combined_events_t events;
  Extrae_init_CombinedEvents(&events);
  events.nCommunications = 1;
  events.Communications = &end;
  Extrae_emit_CombinedEvents(&events);
}

}  // namespace test

#define TRACED_PROGRAM(name)                                                                        \
  static void scenario_##name(const test::Arguments&);                                              \
  static const bool has_scenario_##name = test::scenarios().emplace(#name, scenario_##name).second; \
  static void scenario_##name([[maybe_unused]] const test::Arguments& arguments)
