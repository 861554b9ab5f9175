// Reads the environment, and sets a variable for the host's children.
#pragma once

#include <cstdlib>
#include <string_view>

namespace extrae::platform {

// Empty if it is not set, and in a setuid program, whose caller must not choose files for it to write.
inline std::string_view variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

// Unlike setenv, it frees nothing that another thread may be reading, and uses no heap. It serves one
// variable, whose name ends with '='. The caller serialises all calls.
void export_variable(std::string_view name, std::string_view value);

}  // namespace extrae::platform
