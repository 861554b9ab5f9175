// What the user gets: a verb's result on stdout, and the findings on stderr.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "offline/analyse/tables/table.h"
#include "offline/io/findings.h"

namespace extrae::cli {

// False if the reader has had enough, as head does, which is no failure.
bool print_text(std::string_view text);
// The same, as "text", "csv" or "json".
bool print_tables(std::span<const report::Table> tables, std::string_view format, size_t width = SIZE_MAX);

// Each finding is one line, whatever the names and paths in it hold.
void tell(const io::Findings& findings);

}  // namespace extrae::cli
