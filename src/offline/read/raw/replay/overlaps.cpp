#include "offline/read/raw/replay/overlaps.h"

#include <fmt/format.h>

#include "offline/io/text.h"

namespace extrae::raw {
namespace {

std::string listed(const std::set<std::string>& region_names) {
  constexpr size_t kMostNamed = 8;
  std::string names;
  size_t count = 0;
  for (auto name = region_names.begin(); name != region_names.end() && count < kMostNamed; ++name, ++count)
    names += fmt::format(R"({}"{:.60}")", count > 0 ? ", " : "", io::as_one_line(*name));
  if (count < region_names.size()) names += " and " + io::counted(region_names.size() - count, "more region");
  return names;
}

}  // namespace

void report_overlaps(const std::set<std::string>& region_names, io::Findings& findings) {
  if (region_names.empty()) return;
  findings.warn(
      "calls of " + listed(region_names) +
      " overlap others on one thread without nesting, so they have no duration and their totals may be "
      "too low; use a span for a call that may overlap others");
}

void report_overlapping_work(const std::set<std::string>& span_names, io::Findings& findings) {
  if (span_names.empty()) return;
  findings.warn("the work for " + listed(span_names) +
                " does not nest on its thread, so a span's duration is right but its cause may not be; leave "
                "the work before its task is suspended");
}

}  // namespace extrae::raw
