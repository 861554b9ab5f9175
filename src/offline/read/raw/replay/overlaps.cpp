#include "offline/read/raw/replay/overlaps.h"

#include <fmt/format.h>

#include "offline/io/text.h"

namespace extrae::raw {

void report_overlaps(const std::set<std::string>& region_names, io::Findings& findings) {
  constexpr size_t kMostNamed = 8;
  if (region_names.empty()) return;
  std::string names;
  size_t count = 0;
  for (auto name = region_names.begin(); name != region_names.end() && count < kMostNamed; ++name, ++count)
    names += fmt::format(R"({}"{:.60}")", count > 0 ? ", " : "", io::as_one_line(*name));
  if (count < region_names.size()) names += " and " + io::counted(region_names.size() - count, "more region");
  findings.warn(
      "calls of " + names +
      " overlap others on one thread without nesting, so they have no duration and their totals may be "
      "too low; give each concurrent task a track of its own");
}

}  // namespace extrae::raw
