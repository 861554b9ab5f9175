// What the page knows beside its lines: facts, tables and types as JSON, and then the rows' names.
#pragma once

#include <string>
#include <vector>

#include "offline/analyse/tables/table.h"
#include "offline/io/findings.h"
#include "offline/model/trace.h"
#include "offline/write/html/bytes.h"
#include "offline/write/html/detail.h"
#include "offline/write/html/types.h"

namespace extrae::writers::html {

// The page repeats the findings, since it is often read by someone who never saw them.
Bytes outline_of(const model::Header& header, const std::string& title, std::vector<report::Table> tables,
                 const io::Findings& findings, const Types& types, const ItemCounts& counts);

}  // namespace extrae::writers::html
