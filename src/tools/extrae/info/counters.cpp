// Tries PAPI's presets and the kernel's generic events, through the very library that the module would open.
#include <fmt/format.h>

#include <array>

#include "host/modules/counters/papi_library.h"
#include "offline/io/text.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

using modules::counters::papi;

constexpr std::array kKernelEvents{"perf::TASK-CLOCK",     "perf::PAGE-FAULTS",  "perf::CONTEXT-SWITCHES",
                                   "perf::CPU-MIGRATIONS", "perf::CYCLES",       "perf::INSTRUCTIONS",
                                   "perf::CACHE-MISSES",   "perf::BRANCH-MISSES"};

// PAPI also lists events that the kernel then refuses, as in most virtual machines.
bool can_count(int code) {
  int event_set = PAPI_NULL;
  if (papi().create_eventset(&event_set) != PAPI_OK) return false;
  long long value = 0;
  const bool counts = papi().add_event(event_set, code) == PAPI_OK && papi().start(event_set) == PAPI_OK &&
                      papi().stop(event_set, &value) == PAPI_OK;
  papi().cleanup_eventset(event_set);
  papi().destroy_eventset(&event_set);
  return counts;
}

void add_presets(report::Table& table) {
  for (int index = 0; index < PAPI_MAX_PRESET_EVENTS; ++index) {
    const int code = PAPI_PRESET_MASK | index;
    PAPI_event_info_t event{};
    if (papi().get_event_info(code, &event) == PAPI_OK && event.count > 0 && can_count(code))
      table.rows.push_back({&event.symbol[0], &event.long_descr[0]});
  }
}

void add_kernel_events(report::Table& table) {
  for (const char* name : kKernelEvents) {
    int code = 0;
    if (papi().event_name_to_code(name, &code) == PAPI_OK && can_count(code))
      table.rows.push_back({name, {}});
  }
}

}  // namespace

report::Table counters_table() {
  report::Table table{
      .name = "counters", .title = "Counters, for EXTRAE_COUNTERS", .columns = {{"name"}, {"meaning"}}};
  if (modules::counters::Obstacle obstacle; !modules::counters::open_papi(obstacle)) {
    table.notes.push_back(fmt::format("None: {}.", obstacle.c_str()));
    return table;
  }
  add_presets(table);
  const bool has_presets = !table.rows.empty();
  add_kernel_events(table);
  if (const std::string_view cause = io::trimmed(modules::counters::why_cpu_counters_are_off());
      !cause.empty()) {
    table.notes.push_back(fmt::format("None: PAPI cannot use this processor: {}", cause));
  } else if (!has_presets) {
    table.notes.emplace_back(
        "No PAPI preset counts here: a virtual machine or kernel.perf_event_paranoid may hide the "
        "processor's "
        "counters, or PAPI has no presets for it.");
  }
  if (!table.rows.empty()) table.notes.emplace_back("papi_native_avail lists further native events.");
  return table;
}

}  // namespace extrae::info
