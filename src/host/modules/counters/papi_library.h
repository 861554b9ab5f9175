// PAPI, opened at run time.
#pragma once

#include <papi.h>

#include "shared/platform/fixed_text.h"

namespace extrae::modules::counters {

struct Papi {
  decltype(&PAPI_library_init) library_init;
  decltype(&PAPI_thread_init) thread_init;
  decltype(&PAPI_unregister_thread) unregister_thread;
  decltype(&PAPI_strerror) strerror;
  decltype(&PAPI_event_name_to_code) event_name_to_code;
  decltype(&PAPI_get_event_info) get_event_info;
  decltype(&PAPI_get_event_component) get_event_component;
  decltype(&PAPI_get_component_info) get_component_info;
  decltype(&PAPI_create_eventset) create_eventset;
  decltype(&PAPI_assign_eventset_component) assign_eventset_component;
  decltype(&PAPI_set_opt) set_opt;
  decltype(&PAPI_add_event) add_event;
  decltype(&PAPI_start) start;
  decltype(&PAPI_read) read;
  decltype(&PAPI_stop) stop;
  decltype(&PAPI_cleanup_eventset) cleanup_eventset;
  decltype(&PAPI_destroy_eventset) destroy_eventset;
};

// Valid once open_papi has succeeded.
const Papi& papi();

// False, after saying why. In a forked child it starts PAPI afresh. The caller serialises calls.
bool open_papi();

// The same, but the reason is left to the caller.
using Obstacle = platform::FixedText<400>;
bool try_to_open_papi(Obstacle& obstacle);

const char* describe_papi_error(int error);

// Empty unless PAPI has switched off its part for the CPU, as it does on a processor newer than itself.
const char* why_cpu_counters_are_off();

}  // namespace extrae::modules::counters
