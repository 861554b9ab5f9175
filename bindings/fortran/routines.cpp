// Extrae's Fortran routines. Arguments come by reference, and texts are C strings: the lengths that the
// compiler appends are not read. It uses only the public API.
#include <cstdint>

#include "extrae/extrae.h"
#include "extrae/interface.h"

namespace {

constexpr extrae_type_t kUserFunctionType = 60000019;

// Fortran's integers have a sign, and -1 must not pass for four thousand million.
unsigned as_count(const int32_t* count) {
  if (*count >= 0) return *count;
  Extrae_get_interface()->refuse("a Fortran routine was given a negative count or level; it is taken as 0",
                                 1);
  return 0;
}

void define_event_type(const extrae_type_t* type, const char* name, const int32_t* count,
                       const extrae_value_t* values, const char* const* labels) {
  const unsigned checked = as_count(count);
  Extrae_define_event_type(type, name, &checked, values, labels);
}

// Inlined, so that the frame above is the Fortran caller's.
[[gnu::always_inline]] inline void user_function_at_level(unsigned enter, unsigned level) {
  Extrae_user_function_at_level(enter, level + 1);
  asm volatile("");  // a tail call would remove the frame that was just counted
}

}  // namespace

// X(name, NAME, parameters, body)
// clang-format off
#define FORTRAN_ROUTINES(X) \
  X(init, INIT, (), Extrae_init()) \
  X(fini, FINI, (), Extrae_fini()) \
  X(flush, FLUSH, (), Extrae_flush()) \
  X(is_initialized, IS_INITIALIZED, (int32_t* state), *state = Extrae_is_initialized()) \
  X(shutdown, SHUTDOWN, (), Extrae_shutdown()) \
  X(restart, RESTART, (), Extrae_restart()) \
  X(set_options, SET_OPTIONS, (const int32_t* options), Extrae_set_options(*options)) \
  X(get_version, GET_VERSION, (unsigned* major, unsigned* minor, unsigned* revision), \
    Extrae_get_version(major, minor, revision)) \
  X(event, EVENT, (const extrae_type_t* type, const extrae_value_t* value), Extrae_event(*type, *value)) \
  X(eventandcounters, EVENTANDCOUNTERS, (const extrae_type_t* type, const extrae_value_t* value), \
    Extrae_eventandcounters(*type, *value)) \
  X(nevent, NEVENT, (const int32_t* count, const extrae_type_t* types, const extrae_value_t* values), \
    Extrae_nevent(as_count(count), types, values)) \
  X(neventandcounters, NEVENTANDCOUNTERS, \
    (const int32_t* count, const extrae_type_t* types, const extrae_value_t* values), \
    Extrae_neventandcounters(as_count(count), types, values)) \
  X(define_event_type, DEFINE_EVENT_TYPE, \
    (const extrae_type_t* type, const char* name, const int32_t* count, const extrae_value_t* values, \
     const char* const* labels), \
    define_event_type(type, name, count, values, labels)) \
  X(user_function, USER_FUNCTION, (const unsigned* enter), \
    Extrae_function_from_address(kUserFunctionType, *enter != 0 ? __builtin_return_address(0) : nullptr)) \
  X(user_function_at_level, USER_FUNCTION_AT_LEVEL, (const unsigned* enter, const int32_t* level), \
    user_function_at_level(*enter, as_count(level))) \
  X(function_from_address, FUNCTION_FROM_ADDRESS, (const extrae_type_t* type, const void* procedure), \
    Extrae_function_from_address(*type, procedure)) \
  X(change_num_threads, CHANGE_NUM_THREADS, (const int32_t* count), Extrae_change_num_threads(as_count(count))) \
  X(counters, COUNTERS, (), Extrae_counters()) \
  X(next_hwc_set, NEXT_HWC_SET, (), Extrae_next_hwc_set()) \
  X(previous_hwc_set, PREVIOUS_HWC_SET, (), Extrae_previous_hwc_set()) \
  X(tracing_mode, TRACING_MODE, (const unsigned long long* threshold), Extrae_tracing_mode(*threshold))

// NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)
#define ALIAS(symbol, name) [[gnu::alias("fortran_" #name)]] EXTRAE_API decltype(fortran_##name) symbol;

#define MANGLINGS(lower, upper, name) \
  ALIAS(lower, name) ALIAS(lower##_, name) ALIAS(lower##__, name) ALIAS(upper, name)

#define DEFINE_ROUTINE(name, NAME, parameters, body) \
  void fortran_##name parameters { body; } \
  MANGLINGS(extrae_##name, EXTRAE_##NAME, name) \
  MANGLINGS(mpitrace_##name, MPITRACE_##NAME, name) \
  MANGLINGS(ompitrace_##name, OMPITRACE_##NAME, name) \
  MANGLINGS(omptrace_##name, OMPTRACE_##NAME, name) \
  MANGLINGS(seqtrace_##name, SEQTRACE_##NAME, name)
// clang-format on

extern "C" {
FORTRAN_ROUTINES(DEFINE_ROUTINE)
}
// NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier, readability-identifier-naming)
