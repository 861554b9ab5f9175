// The report's tables as the page reads them.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "offline/analyse/tables/table.h"

namespace extrae::writers::html {

inline constexpr size_t kMostTableRows = 2000;

// Sets the outline's "tables", and its "traffic" if there are messages.
void add_tables(std::vector<report::Table> tables, nlohmann::json& outline);

}  // namespace extrae::writers::html
