// For the libraries that a module opens only when it needs them.
#pragma once

#include <dlfcn.h>

namespace extrae::modules {

template <typename Function>
bool find_in(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
  return function != nullptr;
}

}  // namespace extrae::modules
