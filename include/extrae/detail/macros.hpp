// The macros that macros.h lists, for C++.
#ifndef EXTRAE_SDK_DETAIL_MACROS_HPP
#define EXTRAE_SDK_DETAIL_MACROS_HPP

#include "../events.hpp"
#include "../regions.hpp"
#include "region_macros.h"

#ifdef EXTRAE_DISABLE

#define EXTRAE_NO_HANDLE_(handle, ignored) \
  [[maybe_unused]] const ::extrae::NoScope handle = (ignored, ::extrae::NoScope())
#define EXTRAE_END(handle) static_cast<void>(&(handle))
#define EXTRAE_COUNTER(name, ...) (EXTRAE_IGNORE_(name), EXTRAE_IGNORE_((__VA_ARGS__)))

namespace extrae {

// What a handle can do. Unlike a Scope it has no destructor, and so leaves no code even without optimisation.
struct NoScope {
  template <typename Name, typename Value>
  const NoScope& attribute(const Name& /*key*/, const Value& /*value*/) const noexcept {
    return *this;
  }
  static bool is_recorded() noexcept { return false; }
  static void end() noexcept {}
};

}  // namespace extrae

#else

namespace extrae::detail {

[[gnu::cold]] inline extrae_region_t define_function(extrae_site_t* site, const char* signature) noexcept {
  return extrae_remember_(site,
                          Region(qualified_name(signature, site->name), site->file, site->line).number());
}

inline extrae_region_t function_of(extrae_site_t* site, const char* signature) noexcept {
  const uint32_t known = __atomic_load_n(&site->number, __ATOMIC_RELAXED);
  return known != 0 ? known : define_function(site, signature);
}

}  // namespace extrae::detail

// A text that is not a constant would be remembered from the first pass, so it does not compile. Nor does a
// scope after an `if` without braces, since the site comes first.
#define EXTRAE_CONSTANT_(text, advice) static_assert((text)[0] == (text)[0], advice)
#define EXTRAE_SITE_(site, name)                             \
  static extrae_site_t site = {name, __FILE__, __LINE__, 0}; \
  EXTRAE_CONSTANT_(name, "use EXTRAE_SCOPE_DYNAMIC or extrae::Counter for it")
#define EXTRAE_CATEGORY_SITE_(site, name)                \
  static extrae_category_site_t_ site = {name, nullptr}; \
  EXTRAE_CONSTANT_(name, "use extrae::Region::in for it")
#define EXTRAE_KEY_SITE_(site, key, value)          \
  static extrae_site_t site = {key, nullptr, 0, 0}; \
  EXTRAE_CONSTANT_(key, "use extrae::attribute for it");

// The values are converted in the expression that records them, so temporaries are still alive.
#define EXTRAE_PAIR_(site, key, value) ::extrae::detail::attribute_of(extrae_key_of_(&(site)), (value)),
#define EXTRAE_BEGIN_WITH_(region, count, ...) ::extrae::detail::begin({region, {__VA_ARGS__}})
#define EXTRAE_ADD_(count, ...) ::extrae::detail::add({__VA_ARGS__})
#define EXTRAE_MARK_WITH_(text, count, ...) \
  ::extrae::detail::mark(::extrae::Text(text).c_str(), {__VA_ARGS__})
#define EXTRAE_PLAIN_MARK_(text) ::extrae::mark(text)
#define EXTRAE_HOLD_(qualifier, handle, ...) qualifier ::extrae::Scope handle(__VA_ARGS__)
#define EXTRAE_FUNCTION_OF_(site) ::extrae::detail::function_of(site, __PRETTY_FUNCTION__)
#define EXTRAE_DYNAMIC_REGION_(name) ::extrae::Region(name, __FILE__, __LINE__).number()

#define EXTRAE_END(handle) (handle).end()

#define EXTRAE_COUNTER(name, ...)                                                            \
  do {                                                                                       \
    EXTRAE_SITE_(extrae_site_, name);                                                        \
    if (EXTRAE_IS_RECORDING())                                                               \
      ::extrae::Counter::record(nullptr, extrae_counter_of_(&extrae_site_), +(__VA_ARGS__)); \
  } while (false)

#endif
#endif
