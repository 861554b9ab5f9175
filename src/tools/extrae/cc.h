// `extrae cc` and `extrae c++`.
#pragma once

#include <string>
#include <vector>

namespace extrae::cli {

// Becomes the compiler, unless the arguments have --show. Throws as the other verbs do.
int compile(bool is_cxx, std::vector<std::string> arguments);

}  // namespace extrae::cli
