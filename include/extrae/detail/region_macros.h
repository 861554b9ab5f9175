/* The macros that take attributes. Each language gives these:
 *
 *   EXTRAE_SITE_(site, name), EXTRAE_CATEGORY_SITE_(site, name), EXTRAE_KEY_SITE_(site, key, value)
 *   EXTRAE_PAIR_(site, key, value)                 an element of a list of attributes
 *   EXTRAE_BEGIN_WITH_(region, count, ...)         the handle of a scope with that list
 *   EXTRAE_ADD_(count, ...), EXTRAE_MARK_WITH_(text, count, ...), EXTRAE_PLAIN_MARK_(text)
 *   EXTRAE_HOLD_(qualifier, handle, value)         declares what ends the scope
 *   EXTRAE_FUNCTION_OF_(site), EXTRAE_DYNAMIC_REGION_(name)
 *   EXTRAE_NO_HANDLE_(handle, ignored)             in place of all those, with -DEXTRAE_DISABLE
 */
#ifndef EXTRAE_SDK_DETAIL_REGION_MACROS_H
#define EXTRAE_SDK_DETAIL_REGION_MACROS_H

#include "sites.h"

#ifdef EXTRAE_DISABLE

#define EXTRAE_IGNORE_PAIR_(site, key, value) , EXTRAE_IGNORE_(key), EXTRAE_IGNORE_(value)
#define EXTRAE_IGNORE_ALL_(count, ...) \
  (EXTRAE_IGNORE_(EXTRAE_FIRST_(__VA_ARGS__)) EXTRAE_EACH_(count, EXTRAE_IGNORE_PAIR_, extrae, __VA_ARGS__))

#define EXTRAE_SCOPE(...) EXTRAE_IGNORE_ALL_(EXTRAE_PAIRS_AFTER_(__VA_ARGS__), __VA_ARGS__)
#define EXTRAE_SCOPE_IN(category, ...) (EXTRAE_IGNORE_(category), EXTRAE_SCOPE(__VA_ARGS__))
#define EXTRAE_SCOPE_DYNAMIC(...) EXTRAE_SCOPE(__VA_ARGS__)
#define EXTRAE_BEGIN(handle, ...) EXTRAE_NO_HANDLE_(handle, EXTRAE_SCOPE(__VA_ARGS__))
#define EXTRAE_BEGIN_IN(handle, ...) EXTRAE_NO_HANDLE_(handle, EXTRAE_SCOPE_IN(__VA_ARGS__))
#define EXTRAE_MARK(...) EXTRAE_SCOPE(__VA_ARGS__)
#define EXTRAE_ATTRIBUTE(...) EXTRAE_IGNORE_ALL_(EXTRAE_PAIRS_(__VA_ARGS__), 0, __VA_ARGS__)
#define EXTRAE_FUNCTION(...) EXTRAE_ATTRIBUTE(__VA_ARGS__)

#else

#define EXTRAE_LIST_(count, id, ...) EXTRAE_EACH_(count, EXTRAE_PAIR_, id, __VA_ARGS__)
#define EXTRAE_BEGIN_PLAIN_(region, ...) extrae_begin_scope_(region, EXTRAE_NULL_, 0)

/* `id` is the name of the site. The first of the other arguments is not a pair's. */
#define EXTRAE_REGION_(qualifier, handle, id, is_on, region, count, ...)                           \
  EXTRAE_EACH_(count, EXTRAE_KEY_SITE_, id, __VA_ARGS__)                                           \
  EXTRAE_HOLD_(qualifier, handle,                                                                  \
               EXTRAE_BEGIN_IF_(is_on, EXTRAE_BY_(count, EXTRAE_BEGIN_PLAIN_, EXTRAE_BEGIN_WITH_)( \
                                           region, count, EXTRAE_LIST_(count, id, __VA_ARGS__))))

#define EXTRAE_NAMED_(qualifier, handle, id, ...)                                        \
  EXTRAE_SITE_(id, EXTRAE_FIRST_(__VA_ARGS__));                                          \
  EXTRAE_REGION_(qualifier, handle, id, EXTRAE_IS_RECORDING(), extrae_region_of_(&(id)), \
                 EXTRAE_PAIRS_AFTER_(__VA_ARGS__), __VA_ARGS__)

#define EXTRAE_NAMED_IN_(qualifier, handle, id, group, category, ...)     \
  EXTRAE_SITE_(id, EXTRAE_FIRST_(__VA_ARGS__));                           \
  EXTRAE_CATEGORY_SITE_(group, category);                                 \
  EXTRAE_REGION_(qualifier, handle, id, extrae_category_is_on_(&(group)), \
                 extrae_region_in_(&(group), &(id)), EXTRAE_PAIRS_AFTER_(__VA_ARGS__), __VA_ARGS__)

#define EXTRAE_OWN_FUNCTION_(id, ...)                                             \
  static extrae_site_t id = {__func__, __FILE__, __LINE__, 0};                    \
  EXTRAE_CHECK_PAIRS_(__VA_ARGS__)                                                \
  EXTRAE_REGION_(const, EXTRAE_UNIQUE_(extrae_scope_), id, EXTRAE_IS_RECORDING(), \
                 EXTRAE_FUNCTION_OF_(&(id)), EXTRAE_PAIRS_(__VA_ARGS__), ~, __VA_ARGS__)

#define EXTRAE_SCOPE(...) \
  EXTRAE_NAMED_(const, EXTRAE_UNIQUE_(extrae_scope_), EXTRAE_UNIQUE_(extrae_site_), __VA_ARGS__)
#define EXTRAE_SCOPE_IN(...)                                                           \
  EXTRAE_NAMED_IN_(const, EXTRAE_UNIQUE_(extrae_scope_), EXTRAE_UNIQUE_(extrae_site_), \
                   EXTRAE_UNIQUE_(extrae_category_), __VA_ARGS__)
#define EXTRAE_BEGIN(handle, ...) EXTRAE_NAMED_(, handle, EXTRAE_UNIQUE_(extrae_site_), __VA_ARGS__)
#define EXTRAE_BEGIN_IN(handle, ...) \
  EXTRAE_NAMED_IN_(, handle, EXTRAE_UNIQUE_(extrae_site_), EXTRAE_UNIQUE_(extrae_category_), __VA_ARGS__)
#define EXTRAE_FUNCTION(...) EXTRAE_OWN_FUNCTION_(EXTRAE_UNIQUE_(extrae_site_), __VA_ARGS__)
#define EXTRAE_SCOPE_DYNAMIC(...)                                                                           \
  EXTRAE_REGION_(const, EXTRAE_UNIQUE_(extrae_scope_), EXTRAE_UNIQUE_(extrae_site_), EXTRAE_IS_RECORDING(), \
                 EXTRAE_DYNAMIC_REGION_(EXTRAE_FIRST_(__VA_ARGS__)), EXTRAE_PAIRS_AFTER_(__VA_ARGS__),      \
                 __VA_ARGS__)

#define EXTRAE_ATTRIBUTES_(id, count, ...)                                                    \
  do {                                                                                        \
    EXTRAE_EACH_(count, EXTRAE_KEY_SITE_, id, __VA_ARGS__)                                    \
    if (extrae_takes_attributes_()) EXTRAE_ADD_(count, EXTRAE_LIST_(count, id, __VA_ARGS__)); \
  } while (0)
#define EXTRAE_ATTRIBUTE(key, ...) \
  EXTRAE_ATTRIBUTES_(EXTRAE_UNIQUE_(extrae_key_), EXTRAE_PAIRS_(key, __VA_ARGS__), ~, key, __VA_ARGS__)

/* Without attributes a mark is an expression. */
#define EXTRAE_MARK_ALONE_(id, count, text) EXTRAE_IF_RECORDING_(EXTRAE_PLAIN_MARK_(text))
#define EXTRAE_MARK_AND_PAIRS_(id, count, ...)                                                    \
  do {                                                                                            \
    EXTRAE_EACH_(count, EXTRAE_KEY_SITE_, id, __VA_ARGS__)                                        \
    if (EXTRAE_IS_RECORDING())                                                                    \
      EXTRAE_MARK_WITH_(EXTRAE_FIRST_(__VA_ARGS__), count, EXTRAE_LIST_(count, id, __VA_ARGS__)); \
  } while (0)
#define EXTRAE_MARK(...)                                                                   \
  EXTRAE_BY_(EXTRAE_PAIRS_AFTER_(__VA_ARGS__), EXTRAE_MARK_ALONE_, EXTRAE_MARK_AND_PAIRS_) \
  (EXTRAE_UNIQUE_(extrae_key_), EXTRAE_PAIRS_AFTER_(__VA_ARGS__), __VA_ARGS__)

#endif
#endif
