// What TAU says in names and groups, where other tools use the fields of a definition.
#pragma once

#include "offline/model/role.h"
#include "offline/read/otf2/definitions.h"

namespace extrae::readers::otf2::tau {

// Gives them the paradigms, roles and source lines that they would have in another tool's archive.
void complete_regions(Definitions& definitions);

// The kind of collective whose block size each member writes to this metric, inside its call; or none.
model::Pattern pattern_sized_by(std::string_view metric);

}  // namespace extrae::readers::otf2::tau
