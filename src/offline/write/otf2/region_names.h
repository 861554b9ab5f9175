// Viewers show a region by its name alone, and add up those that have the same one.
#pragma once

#include <string>
#include <vector>

#include "offline/write/otf2/vocabulary.h"

namespace extrae::writers::otf2 {

// One for each region: its label, with as much more as it takes to tell it from the others.
std::vector<std::string> name_regions(const Vocabulary& vocabulary);

}  // namespace extrae::writers::otf2
