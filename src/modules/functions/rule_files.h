// Readers of the function list and of filter files. A file with a mistake is reported, and excludes all.
#pragma once

#include "modules/functions/arena.h"
#include "modules/functions/rules.h"

namespace extrae::functions {

void read_function_list(const char* path, Arena& arena, Rules& rules);
// In Score-P's syntax or VampirTrace's, whichever its first word shows.
void read_filter(const char* path, uint64_t rank, Arena& arena, Rules& rules);

}  // namespace extrae::functions
