/* Instrumentation macros for C. C++ has the same ones in extrae.hpp, which this header leads to.
 *
 * While nothing is recorded, each is one inline test and its arguments are not evaluated. A constant name is
 * registered once, when its line first records. With -DEXTRAE_DISABLE they leave no code and need no library.
 *
 *   EXTRAE_SCOPE("name", ...);           a region until the end of the block
 *   EXTRAE_SCOPE_IN("io", "name", ...);  the same, in a category
 *   EXTRAE_SCOPE_DYNAMIC(text, ...);     the same, with a name that may change
 *   EXTRAE_FUNCTION(...);                the same, named after the function
 *   EXTRAE_BEGIN(handle, "name", ...);   a region that declares `handle`, until EXTRAE_END(handle)
 *   EXTRAE_BEGIN_IN(handle, "io", "name", ...);
 *   EXTRAE_ATTRIBUTE("key", value, ...); for the innermost open region
 *   EXTRAE_MARK(text, ...);
 *   EXTRAE_COUNTER("name", value);       an integer or floating-point quantity
 *   EXTRAE_EVENT(type, value);
 *   EXTRAE_SEND(partner, tag, size, id);
 *   EXTRAE_RECEIVE(partner, tag, size, id);
 *
 * The dots stand for up to 12 attributes, each a constant key and an integer, a real or a text.
 *
 * A line holds one region at most, and a goto or case that jumps into one does not compile. A longjmp passes
 * over the end of a scope: the merger ends it with the region around it, and marks it as not measured.
 */
#ifndef EXTRAE_SDK_MACROS_H
#define EXTRAE_SDK_MACROS_H

#ifdef __cplusplus
#include "extrae.hpp"
#else

#include "detail/region_macros.h"

#ifdef EXTRAE_DISABLE

#define EXTRAE_NO_HANDLE_(handle, ignored) ignored
#define EXTRAE_END(handle) ((void)0)
#define EXTRAE_COUNTER(name, value) (EXTRAE_IGNORE_(name), EXTRAE_IGNORE_(value))

#else

/* A jump into a scope would leave its handle without a value, and its end would close some other region. gcc
 * allows that for a cleanup, but not for a type of variable size, which costs no code. */
#define EXTRAE_REFUSE_JUMPS_()                                                                            \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wvla\"") typedef char EXTRAE_UNIQUE_( \
      extrae_no_jump_into_a_region_)[((void)0, 1)] __attribute__((unused));                               \
  _Pragma("GCC diagnostic pop")

#define EXTRAE_HOLD_(qualifier, handle, ...) \
  EXTRAE_REFUSE_JUMPS_()                     \
  __attribute__((cleanup(extrae_end_scope_), unused)) extrae_handle_t_ handle = __VA_ARGS__
#define EXTRAE_END(handle) extrae_end_scope_(&(handle))

/* A key or a category in a buffer would be remembered from the first pass, so only a literal compiles. */
#define EXTRAE_SITE_(site, name) static extrae_site_t site = {name, __FILE__, __LINE__, 0}
#define EXTRAE_CATEGORY_SITE_(site, name) static extrae_category_site_t_ site = {"" name "", 0}
#define EXTRAE_KEY_SITE_(site, key, value)          \
  static extrae_site_t site = {"" key "", 0, 0, 0}; \
  char EXTRAE_JOIN_(site, digits_)[EXTRAE_DIGITS_];

#ifdef __SIZEOF_INT128__
#define EXTRAE_WIDEST_TYPES_ \
  extrae_widest_t_:          \
  extrae_widest_, extrae_widest_unsigned_t_ : extrae_widest_unsigned_,
#else
#define EXTRAE_WIDEST_TYPES_
#endif

/* Both compilers take _Generic in C99 as an extension. The comma gives an array, a bit-field or an atomic the
 * type of its value. */
/* clang-format off */
#define EXTRAE_CONVERTER_(value)                                                    \
  (__extension__ _Generic((__typeof__((void)0, (value)))0,                          \
      char*: extrae_text_, const char*: extrae_text_,                               \
      float: extrae_real_, double: extrae_real_, long double: extrae_long_real_,    \
      unsigned long: extrae_unsigned_, unsigned long long: extrae_unsigned_,        \
      EXTRAE_WIDEST_TYPES_ default: extrae_integer_))
/* clang-format on */
#define EXTRAE_PAIR_(site, key, value) \
  EXTRAE_CONVERTER_(value)(extrae_key_of_(&(site)), value, EXTRAE_JOIN_(site, digits_)),

#define EXTRAE_ARRAY_(...) ((const extrae_attribute_t[]){__VA_ARGS__})
/* The region comes first, so no call comes between storing the attributes and testing their types. */
#define EXTRAE_BEGIN_WITH_(region, count, ...)                              \
  __extension__({                                                           \
    const extrae_region_t extrae_region_ = region;                          \
    extrae_begin_scope_(extrae_region_, EXTRAE_ARRAY_(__VA_ARGS__), count); \
  })
#define EXTRAE_ADD_(count, ...) extrae_add_attributes_(EXTRAE_ARRAY_(__VA_ARGS__), count)
#define EXTRAE_MARK_WITH_(text, count, ...) Extrae_mark_with(0, text, EXTRAE_ARRAY_(__VA_ARGS__), count)
#define EXTRAE_PLAIN_MARK_(text) Extrae_mark(text)
#define EXTRAE_FUNCTION_OF_(site) extrae_region_of_(site)
#define EXTRAE_DYNAMIC_REGION_(name) Extrae_define_region(name, __FILE__, __LINE__)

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
