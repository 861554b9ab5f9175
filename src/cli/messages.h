// Tells the user, on stderr.
#pragma once

#include "io/findings.h"

namespace extrae::cli {

void tell(const io::Findings& findings);

}  // namespace extrae::cli
