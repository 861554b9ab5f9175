// Why a command under `extrae run` recorded nothing.
#pragma once

#include <string>

#include "tools/extrae/verbs.h"

namespace extrae::cli {

// The cause and its remedy, as a clause that follows "PROGRAM recorded nothing; ". A module that is loaded
// but bypassed says so itself, in the process.
std::string why_nothing_was_recorded(const RunRequest& request);

}  // namespace extrae::cli
