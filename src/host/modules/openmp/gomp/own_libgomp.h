// The libgomp that the loader would have given the program, had ours not come first.
#pragma once

namespace extrae::modules::gomp {

// A handle from dlopen, or null if there is none.
void* open_own_libgomp();

}  // namespace extrae::modules::gomp
