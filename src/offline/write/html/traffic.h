// The report's table of senders and receivers as a square that a heat map can show, however many they are.
#pragma once

#include <cstddef>
#include <vector>

#include "offline/analyse/tables/table.h"

namespace extrae::writers::html {

struct Traffic {
  // Those that send or receive, in order. Neighbours share a row and a column if they are many.
  struct Group {
    report::Cell first;
    report::Cell last;
  };

  std::vector<Group> groups;
  std::vector<double> counts;  // by sender's group, then by receiver's
  std::vector<double> bytes;
};

Traffic traffic_of(const report::Table& comm);

}  // namespace extrae::writers::html
