// Loading a module from beside the shared runtime. api/module_files.cpp defines these in that library, so
// only the static one takes module_files_none.cpp, and it never refers to the dynamic loader.
#pragma once

#include <string_view>

namespace extrae::runtime {

// Call once, at load: the loader may know the library by a relative path.
void remember_module_directory();

// Only the shared library is sure to stay loaded until the process is gone.
bool is_shared_runtime();

// Says why if it cannot. Hold no lock.
void load_module(std::string_view name);

}  // namespace extrae::runtime
