// PAPI, opened at run time.
#pragma once

#include <papi.h>

#include "shared/platform/fixed_text.h"

namespace extrae::modules::counters {

// clang-format off
#define EXTRAE_PAPI_FUNCTIONS(X) \
  X(library_init) X(thread_init) X(unregister_thread) X(strerror) \
  X(event_name_to_code) X(get_event_info) X(get_event_component) X(get_component_info) \
  X(create_eventset) X(assign_eventset_component) X(set_opt) X(add_event) \
  X(start) X(read) X(stop) X(cleanup_eventset) X(destroy_eventset)
// clang-format on

struct Papi {
#define EXTRAE_PAPI_MEMBER(name) decltype(&PAPI_##name) name;  // NOLINT(bugprone-macro-parentheses)
  EXTRAE_PAPI_FUNCTIONS(EXTRAE_PAPI_MEMBER)
};

// Valid once open_papi has succeeded.
const Papi& papi();

using Obstacle = platform::FixedText<400>;
// False, with the reason in `obstacle`. In a forked child it starts PAPI afresh. The caller serialises calls.
bool open_papi(Obstacle& obstacle);

const char* describe_papi_error(int error);

// Empty unless PAPI has switched off its part for the CPU, as it does on a processor newer than itself.
const char* why_cpu_counters_are_off();

}  // namespace extrae::modules::counters
