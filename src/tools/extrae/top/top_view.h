// What `extrae top` shows of a followed run, as a table and as the lines of a screen.
#pragma once

#include <string>
#include <vector>

#include "tools/extrae/top/followed_run.h"
#include "tools/extrae/top/terminal.h"

namespace extrae::cli {

struct TopView {
  report::RecentOrder order;
  size_t limit = 0;  // of rows; 0 is all
  bool is_for_people = true;
};

report::Table top_table(const FollowedRun::State& state, const TopView& view);

// With as many of the table's columns and rows as fit.
std::vector<std::string> top_screen(const FollowedRun::State& state, const TopView& view,
                                    Terminal::Size size);

}  // namespace extrae::cli
