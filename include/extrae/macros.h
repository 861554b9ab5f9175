/* Instrumentation macros for C. C++ has the same ones in extrae.hpp, which this header leads to.
 *
 * While nothing is recorded, each is one inline test and its arguments are not evaluated. A constant name is
 * registered once, when its line first records. With -DEXTRAE_DISABLE they leave no code and need no library.
 *
 *   EXTRAE_SCOPE("name");              a region until the end of the block
 *   EXTRAE_SCOPE_DYNAMIC(text);        the same, with a name that may change
 *   EXTRAE_FUNCTION();                 the same, named after the function
 *   EXTRAE_BEGIN(handle, "name");      a region that declares `handle`, until...
 *   EXTRAE_END(handle);
 *   EXTRAE_COUNTER("name", value);     an integer or floating-point quantity
 *   EXTRAE_MARK(text);
 *   EXTRAE_EVENT(type, value);
 *   EXTRAE_SEND(partner, tag, size, id);
 *   EXTRAE_RECEIVE(partner, tag, size, id);
 *
 * A line holds one region at most, and a goto or case that jumps into one does not compile. A longjmp passes
 * over the end of a scope: the merger ends it with the region around it, and marks it as not measured.
 */
#ifndef EXTRAE_SDK_MACROS_H
#define EXTRAE_SDK_MACROS_H

#ifdef __cplusplus
#include "extrae.hpp"
#else

#include "detail/sites.h"

#ifdef EXTRAE_DISABLE

#define EXTRAE_SCOPE(name) EXTRAE_IGNORE_(name)
#define EXTRAE_SCOPE_DYNAMIC(name) EXTRAE_IGNORE_(name)
#define EXTRAE_FUNCTION() ((void)0)
#define EXTRAE_BEGIN(handle, name) EXTRAE_IGNORE_(name)
#define EXTRAE_END(handle) ((void)0)
#define EXTRAE_COUNTER(name, value) (EXTRAE_IGNORE_(name), EXTRAE_IGNORE_(value))

#else

typedef struct extrae_handle_ {
  extrae_region_t region;
  extrae_scope_t scope;
} extrae_handle_t_;

/* Region 0 is none. */
static inline extrae_handle_t_ extrae_begin_scope_(extrae_region_t region) {
  const extrae_handle_t_ handle = {region, region != 0 ? Extrae_begin_scope(region) : 0};
  return handle;
}

static inline void extrae_end_scope_(extrae_handle_t_* handle) {
  if (handle->scope != 0) Extrae_end_scope(handle->region, handle->scope);
  handle->scope = 0;
}

/* A jump into a scope would leave its handle without a value, and its end would close some other region. gcc
 * allows that for a cleanup, but not for a type of variable size, which costs no code. */
#define EXTRAE_REFUSE_JUMPS_()                                                                            \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"") typedef char EXTRAE_UNIQUE_( \
      extrae_no_jump_into_a_region_)[((void)0, 1)] __attribute__((unused));                               \
  _Pragma("GCC diagnostic pop")

#define EXTRAE_HOLD_(handle, region)                                            \
  EXTRAE_REFUSE_JUMPS_()                                                        \
  __attribute__((cleanup(extrae_end_scope_), unused)) extrae_handle_t_ handle = \
      extrae_begin_scope_(EXTRAE_IS_RECORDING() ? (region) : 0)

#define EXTRAE_SITE_SCOPE_(site, handle, name)               \
  static extrae_site_t site = {name, __FILE__, __LINE__, 0}; \
  EXTRAE_HOLD_(handle, extrae_region_of_(&(site)))

#define EXTRAE_BEGIN(handle, name) EXTRAE_SITE_SCOPE_(EXTRAE_UNIQUE_(extrae_site_), handle, name)
#define EXTRAE_END(handle) extrae_end_scope_(&(handle))
#define EXTRAE_SCOPE(name) EXTRAE_BEGIN(EXTRAE_UNIQUE_(extrae_scope_), name)
#define EXTRAE_FUNCTION() EXTRAE_SCOPE(__func__)
#define EXTRAE_SCOPE_DYNAMIC(name) \
  EXTRAE_HOLD_(EXTRAE_UNIQUE_(extrae_scope_), Extrae_define_region(name, __FILE__, __LINE__))

/* Half of 1 in the value's type tells whether that is an integer, without evaluating it. */
#define EXTRAE_COUNTER(name, value)                                                        \
  do {                                                                                     \
    static extrae_site_t extrae_site_ = {name, 0, 0, 0};                                   \
    if (!EXTRAE_IS_RECORDING()) break;                                                     \
    if ((1 ? 1 : (value)) / 2 > 0) {                                                       \
      Extrae_real_event(extrae_counter_of_(&extrae_site_), (double)(value));               \
    } else {                                                                               \
      Extrae_event(extrae_counter_of_(&extrae_site_), (extrae_value_t)(long long)(value)); \
    }                                                                                      \
  } while (0)

#endif
#endif
#endif
