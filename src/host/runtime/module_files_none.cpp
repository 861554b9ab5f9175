#include "host/runtime/module_files.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {

void remember_module_directory() {}

bool is_shared_runtime() { return false; }

void load_module(std::string_view name) {
  platform::warn(
      {"going on without the module '", name,
       "': it needs the shared runtime, and this one is linked statically; link libextrae.so instead"});
}

}  // namespace extrae::runtime
