// The verb `top`. It returns and throws as those of verbs.h do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "offline/io/findings.h"

namespace extrae::cli {

struct TopRequest {
  std::optional<std::string> last;
  std::string interval = "1s";
  std::string order = "share";
  std::string format = "text";
  size_t limit = 0;  // of rows; 0 is all
  size_t count = 0;  // of tables; 0 is until the program ends
};

std::vector<std::string> top_orders();

// `inputs` is what the user named, or the files of the run that --run picked.
int top(const std::vector<std::string>& inputs, const TopRequest& request, io::Findings& findings);

}  // namespace extrae::cli
