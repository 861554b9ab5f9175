// For the libraries that are opened only when they are needed.
#pragma once

#include <dlfcn.h>

namespace extrae::platform {

template <typename Function>
bool find_in(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

}  // namespace extrae::platform
