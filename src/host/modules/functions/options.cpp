#include "host/modules/functions/options.h"

#include "extrae/extrae.h"
#include "host/modules/functions/decisions.h"
#include "host/modules/support/preparation.h"
#include "shared/rules/rule_files.h"

namespace extrae::functions {
namespace {

void check(const rules::TextFile& file, Rules& rules) {
  if (!file.has_failed()) return;
  rules.excludes_all = true;
  modules::warn({file.problem(), rules::kConsequenceOfMistake});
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

uint64_t hash_of_settings() {
  constexpr std::array kOwn{"functions", "exclude_automatic_functions", "functions_counters_on"};
  return modules::hash_of_settings(kOwn) ^ modules::hash_of_settings(rules::kFilterSettings);
}

constinit uint64_t settings_that_were_read = 0;  // the module's lock guards it

void read_anew(const LockedArena& arena) {
  Rules rules;
  read_rules(*arena, rules);
  options.rules = rules;
  // Only the general path looks at `excludes_all`, and a function with no decision takes that.
  options.is_selective = is_selective(rules) || rules.excludes_all;
  options.write_function = modules::Setting("functions_counters_on").is_on()
                               ? write_with_counters
                               : modules::runtime().write_function;
  settings_that_were_read = hash_of_settings();
}

void follow_run() {
  if (!options.is_read || Extrae_is_initialized() == EXTRAE_NOT_INITIALIZED) return;
  const LockedArena arena;
  if (hash_of_settings() == settings_that_were_read) return;
  forget_decisions(arena);
  read_anew(arena);
}

[[gnu::constructor]] void on_load() {
  static constexpr extrae_run_hooks_t kHooks{follow_run, nullptr};
  modules::runtime().add_run_hooks(&kHooks);
}

}  // namespace

constinit Options options;

void read_options() {
  const LockedArena arena;
  if (options.is_read) return;
  read_anew(arena);
  options.is_read.store(true, std::memory_order_release);
}

}  // namespace extrae::functions
