// Readers of the function list and of filter files. They leave a mistake in the file's problem().
#pragma once

#include <array>

#include "shared/rules/arena.h"
#include "shared/rules/rules.h"
#include "shared/rules/text_file.h"

namespace extrae::rules {

// The first of these settings that has a value names the filter file.
inline constexpr std::array kFilterSettings{"filter", "scorep_filtering_file", "vt_filter_spec"};

void read_function_list(TextFile& file, Arena& arena, Rules& rules);
// The same list for Java and Python, with a newline after each name. Null after a mistake.
const char* read_function_names(TextFile& file, Arena& arena);
// In Score-P's syntax or VampirTrace's, whichever its first word shows.
void read_filter(TextFile& file, uint64_t rank, Arena& arena, Rules& rules);

// From the launcher, because functions run before MPI_Init.
uint64_t own_rank();

// One text for the runtime and the module, which makes it one warning.
inline constexpr const char* kConsequenceOfMistake = "; no compiled function is recorded";

}  // namespace extrae::rules
