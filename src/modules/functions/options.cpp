#include "modules/functions/options.h"

#include <cstdlib>

#include "modules/functions/rule_files.h"
#include "modules/functions/verdicts.h"
#include "modules/support/runtime.h"

namespace extrae::functions {
namespace {

// From the launcher, because functions run before MPI_Init.
uint64_t rank() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* value = secure_getenv(variable)) return std::strtoull(value, nullptr, 10);
  }
  return 0;
}

void read_rules(Arena& arena, Rules& rules) {
  if (const modules::Setting list("functions"); !list.text().empty()) {
    read_function_list(list.c_str(), arena, rules);
  }
  if (!rules.has_list && modules::Setting("exclude_automatic_functions").is_on()) rules.excludes_all = true;
  for (const char* name : {"filter", "scorep_filtering_file", "vt_filter_spec"}) {
    const modules::Setting path(name);
    if (path.text().empty()) continue;
    read_filter(path.c_str(), rank(), arena, rules);
    return;
  }
}

uint64_t write_with_counters(uint64_t address, unsigned flags) {
  return modules::runtime().write_function(address, flags | modules::counters_if(true, EXTRAE_UF_HWC_OPTION));
}

}  // namespace

constinit Options options;

void read_options() {
  const LockedArena arena;
  if (options.is_read) return;
  options.rules = {};  // a fork may have cut an earlier reading short
  read_rules(*arena, options.rules);
  options.is_selective = is_selective(options.rules);
  options.write_function = modules::Setting("functions_counters_on").is_on()
                               ? write_with_counters
                               : modules::runtime().write_function;
  options.is_read.store(true, std::memory_order_release);
}

}  // namespace extrae::functions
