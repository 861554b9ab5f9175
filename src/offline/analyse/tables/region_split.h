// The totals of regions, apart for each value of an attribute. A call without it has the value of the nearest
// call or span around it.
#pragma once

#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/analyse/totals/collect.h"

namespace extrae::report {

struct RegionSplit {
  // Pairs of a region and a value. Beyond that, those with the most time are kept.
  static constexpr size_t kMostRows = 65'536;

  struct Row {
    model::Region region;
    Cell value;
  };

  std::string key;
  Totals totals;            // the id of each of its regions is an index into `rows`
  std::vector<Row> rows{};  // the first has no region, and stands for all beyond the limit on regions
  bool has_other_values = false;
};

// It takes two replays, or three if there are too many values. Throws filter::Refusal if no call has the key.
RegionSplit split_regions(model::Trace& trace, const std::string& key, io::Findings& findings);

}  // namespace extrae::report
