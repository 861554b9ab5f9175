// What this build of the SDK has, and what it lacks.
#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "extrae/version.h"
#include "tools/extrae/info/info.h"

namespace extrae::info {
namespace {

#include "build_facts.inc"

// Configure's summary has a line " * NAME, PURPOSE (needs WHAT)" for each.
void add_features(std::string_view summary, bool are_on, report::Table& table) {
  constexpr std::string_view kBullet = " * ";
  std::istringstream lines{std::string(summary)};
  for (std::string line; std::getline(lines, line);) {
    const size_t comma = line.find(", ");
    if (!line.starts_with(kBullet) || comma == std::string::npos) continue;
    std::string purpose = line.substr(comma + 2);
    if (are_on) purpose.resize(std::min(purpose.find(" ("), purpose.size()));
    table.rows.push_back(
        {line.substr(kBullet.size(), comma - kBullet.size()), are_on ? "on" : "off", purpose});
  }
}

}  // namespace

report::Table build_table(const Install& install) {
  return {.name = "build",
          .title = "Build",
          .columns = {{"item"}, {"value"}},
          .rows = {
              {"version", EXTRAE_SDK_VERSION},
              {"Extrae API", EXTRAE_VERSION},
              {"compiler", std::string(kCompiler)},
              {"prefix", install.prefix},
              {"modules", install.modules.empty() ? "none" : fmt::to_string(fmt::join(install.modules, " "))},
              {"outputs", fmt::to_string(fmt::join(install.outputs, " "))}}};
}

report::Table features_table() {
  report::Table table{
      .name = "features", .title = "Optional parts", .columns = {{"name"}, {"state"}, {"purpose"}}};
  add_features(kFeaturesOn, true, table);
  add_features(kFeaturesOff, false, table);
  return table;
}

}  // namespace extrae::info
