// A workflow's chain as a table, with its sums.
#pragma once

#include "offline/analyse/critical_path/workflow/chain.h"
#include "offline/analyse/tables/table.h"
#include "offline/model/window.h"

namespace extrae::report::workflow {

Table empty_chain_table();
// Of the part that lies in the window.
Table chain_table(const Chain& chain, const model::Window& window);

}  // namespace extrae::report::workflow
