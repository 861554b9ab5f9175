// The tables that answer questions about a trace, each made while it streams past.
#pragma once

#include <optional>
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

inline constexpr size_t kSlowCalls = 5;

struct Options {
  size_t wanted_rows = SIZE_MAX;  // a table may leave further rows unmade
  const Stretch* stretch = nullptr;
  size_t slow_calls = kSlowCalls;   // of each region
  std::optional<std::string> by{};  // the attribute that splits "regions"
  bool has_plain_numbers = false;   // also within texts, since a program will read them
};

// In the order of `names`, which are among table_names(). The most important rows come first, unless a table
// has weights. A table that the trace has nothing for has no rows, and a note. "comm" counts tasks from 1.
// Throws filter::Refusal if no call has the attribute.
std::vector<Table> make_tables(model::Trace& trace, std::span<const std::string> names,
                               io::Findings& findings, const Options& options = {});

}  // namespace extrae::report
