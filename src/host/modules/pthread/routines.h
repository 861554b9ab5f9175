// The function that a new thread is named after.
#pragma once

#include <cstdint>

namespace extrae::modules::pthread {

using Routine = void* (*)(void*);

// The routine itself, unless it is the one that libstdc++ gives to every std::thread. For that it is the
// function that the thread was given, or else the `_M_run` whose name has the type of what it was given.
uintptr_t function_behind(Routine routine, const void* argument);

}  // namespace extrae::modules::pthread
