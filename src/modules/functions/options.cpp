#include "modules/functions/options.h"

#include "modules/functions/verdicts.h"
#include "modules/support/runtime.h"
#include "rules/rule_files.h"

namespace extrae::functions {
namespace {

void check(const rules::TextFile& file, Rules& rules) {
  if (!file.has_failed()) return;
  rules.excludes_all = true;
  platform::FixedText<1024> message;
  message.append({file.problem(), rules::kConsequenceOfMistake});
  modules::runtime().warn(message.c_str());
}

void read_rules(Arena& arena, Rules& rules) {
  if (const modules::Setting list("functions"); !list.text().empty()) {
    rules::TextFile file(list.c_str(), arena);
    read_function_list(file, arena, rules);
    check(file, rules);
  }
  if (!rules.has_list && modules::Setting("exclude_automatic_functions").is_on()) rules.excludes_all = true;
  for (const char* name : rules::kFilterSettings) {
    const modules::Setting path(name);
    if (path.text().empty()) continue;
    rules::TextFile file(path.c_str(), arena);
    read_filter(file, rules::own_rank(), arena, rules);
    check(file, rules);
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
