// The table of `extrae top`.
#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/model/totals.h"

namespace extrae::report {

struct RecentRegion {
  std::string_view name;
  bool is_span = false;
  model::RegionTotals totals{};  // its time includes that of the open calls
  uint64_t open_calls = 0;
  uint64_t oldest_open = 0;  // how long that call has lasted
};

// In ns since 1970.
struct RecentStretch {
  uint64_t from = 0;
  uint64_t to = 0;
  bool lacks_calls = false;
  std::vector<RecentRegion> regions{};
};

struct RecentOrder {
  std::string_view name;    // as for --sort
  char key;                 // on a terminal
  std::string_view column;  // the greatest comes first, but names go by the alphabet
};

inline constexpr auto kRecentOrders = std::to_array<RecentOrder>({{"share", 's', "share_percent"},
                                                                  {"rate", 'r', "calls_per_s"},
                                                                  {"p99", 'p', "p99_ns"},
                                                                  {"max", 'm', "max_ns"},
                                                                  {"oldest", 'o', "oldest_ns"},
                                                                  {"name", 'n', "region"}});

// It has no title. For people, it leaves out what the title says and what is the same in every row.
Table recent_table(const RecentStretch& stretch, const RecentOrder& order, bool is_for_people);

}  // namespace extrae::report
