// Tables as text for people, and as CSV and JSON for programs. All three are valid UTF-8.
#pragma once

#include <span>
#include <string>

#include "offline/analyse/tables/table.h"

namespace extrae::report {

// Long names are shortened, down to `narrowest_name`, for lines to fit `width`. Empty columns are left out.
std::string as_text(std::span<const Table> tables, size_t width, size_t narrowest_name = 28);
// A line of that, shortened if it takes more columns of a terminal.
std::string within_width(std::string_view line, size_t width);

// Each table has its line of names, and an empty line separates them. Parts and notes are left out.
std::string as_csv(std::span<const Table> tables);

// An object with a member for each table, whose rows are objects.
std::string as_json(std::span<const Table> tables);

}  // namespace extrae::report
