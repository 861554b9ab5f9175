// The tables that answer questions about a trace, each made while it streams past.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "offline/model/window.h"

namespace extrae::report {

std::vector<std::string> table_names();

// What --from and --to ask for.
struct Stretch {
  model::Window window;
  model::Trace& cut;  // the trace, cut to the window
};

// In the order of `names`, which are among table_names(). The most important rows come first, unless a table
// has weights. A table that the trace has nothing for has no rows, and a note. "comm" counts tasks from 1.
// A table may leave its rows beyond `wanted_rows` unmade.
std::vector<Table> make_tables(model::Trace& trace, std::span<const std::string> names,
                               io::Findings& findings, size_t wanted_rows = SIZE_MAX,
                               const Stretch* stretch = nullptr);

}  // namespace extrae::report
