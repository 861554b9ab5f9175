// Threads are named after what they run.
#pragma once

#include <string>
#include <vector>

#include "offline/read/raw/source.h"

namespace extrae::raw {

class ChunkStore;
class CodeLocations;

// For the `_M_run` of a std::thread or of std::async, the type of what it calls, such as
// "main::{lambda()#1}". Any other name stays as it is.
std::string callable_behind(const std::string& function);

// Names the threads that have no name of their own, if their routine's is known.
void name_threads_by_routine(ChunkStore& store, CodeLocations& locations, Source& source);

}  // namespace extrae::raw
