// Names of threads, which programs give whether or not they define TRACY_ENABLE.
#ifndef EXTRAE_SDK_TRACY_SYSTEM_HPP
#define EXTRAE_SDK_TRACY_SYSTEM_HPP

#include "../tracy/detail/calls.h"

namespace tracy {

inline void SetThreadName(const char* name) {
  EXTRAE_TRACY_OR_(extrae_tracy_name_thread_, static_cast<void>)(name);
}
inline void SetThreadNameWithHint(const char* name, int /*group*/) { SetThreadName(name); }

}  // namespace tracy

#endif
