// Tells the user, on stderr. Each finding is one line, whatever the names and paths in it hold.
#pragma once

#include "offline/io/findings.h"

namespace extrae::cli {

void tell(const io::Findings& findings);

}  // namespace extrae::cli
