// Sets a variable for the host's children.
#pragma once

#include <string_view>

namespace extrae::platform {

// Unlike setenv, it frees nothing that another thread may be reading, and uses no heap. It serves one
// variable, whose name ends with '='. The caller serialises all calls.
void export_variable(std::string_view name, std::string_view value);

}  // namespace extrae::platform
