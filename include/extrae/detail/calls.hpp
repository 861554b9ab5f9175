// How the classes call the library, and how they do not with -DEXTRAE_DISABLE.
#ifndef EXTRAE_SDK_DETAIL_CALLS_HPP
#define EXTRAE_SDK_DETAIL_CALLS_HPP

#if __cplusplus < 201703L
#error "extrae.hpp needs C++17; extrae.h works from C++11 on"
#endif

#include "names.hpp"
#include "sites.h"

#ifdef EXTRAE_DISABLE
#define EXTRAE_NAMESPACE_ disabled
#else
#define EXTRAE_NAMESPACE_ enabled
#endif

// When disabled, the call is checked and then dropped.
#define EXTRAE_CALL_(...) \
  if constexpr (kIsEnabled) __VA_ARGS__

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

#ifdef EXTRAE_DISABLE
inline constexpr bool kIsEnabled = false;
#else
inline constexpr bool kIsEnabled = true;
#endif

// False while tracing is off or paused.
inline bool is_recording() noexcept { return EXTRAE_IS_RECORDING(); }

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
