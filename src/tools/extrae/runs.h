// Picks one of the runs that `extrae runs` lists.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "offline/io/findings.h"

namespace extrae::cli {

// The raw files of that run, counted from 1, as inputs. Throws UsageError if there is no such run.
std::vector<std::string> files_of_run(const std::vector<std::string>& inputs, size_t number,
                                      io::Findings& findings);

}  // namespace extrae::cli
