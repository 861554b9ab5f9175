// The warnings about what was asked for and has no effect.
#include <sys/auxv.h>
#include <unistd.h>

#include "shared/config/misspellings.h"
#include "shared/config/settings.h"
#include "shared/platform/environment.h"

namespace extrae::config {
namespace {

// Each with the value that asks for nothing more than what happens anyway.
constexpr auto kVariablesWithoutEffect = std::to_array<std::array<const char*, 2>>({
    {"EXTRAE_SIGNAL_FLUSH_TERMINATE", ""},
    {"EXTRAE_TRACE_TYPE", "paraver"},
    {"EXTRAE_COUNTERS_CHANGE_GLOPS", "0"},
    {"EXTRAE_COUNTERS_SAMPLED", ""},
    {"EXTRAE_COUNTERS_SAMPLING_PERIOD", ""},
    {"EXTRAE_OMP_STATISTICS", "0"},
    {"EXTRAE_OMP_SUMMARIZATION", "0"},
});

}  // namespace

void mention(Mentions& list, platform::TextParts item) {
  constexpr size_t kLongEnough = 240;
  const std::string_view so_far = list;
  if (so_far.ends_with("...")) return;
  list.append({so_far.empty() ? "" : ", "});
  list.append(so_far.size() < kLongEnough ? item : platform::TextParts{"..."});
}

void Settings::report_misspelt() const {
  constexpr std::string_view kPrefix = "EXTRAE";
  if (environ == nullptr || getauxval(AT_SECURE) != 0) return;
  Mentions misspelt;
  for (char** assignment = environ; *assignment != nullptr; ++assignment) {
    std::string_view value = *assignment;
    const std::string_view name = take_item(value, '=');
    if (value.empty() || name.size() <= kPrefix.size() ||
        !equals_in_any_case({name.data(), kPrefix.size()}, kPrefix))
      continue;
    if (std::ranges::any_of(kVariablesWithoutEffect, [name](const auto& known) { return name == known[0]; }))
      continue;
    const SettingInfo* meant = nearest_setting({name.data() + kPrefix.size(), name.size() - kPrefix.size()});
    // If the real variable is set too, the other is probably a script's own.
    if (meant != nullptr && platform::variable(meant->variable).empty())
      mention(misspelt, {name, " (did you mean ", meant->variable, "?)"});
  }
  if (!misspelt.empty()) report({"ignoring ", misspelt});
}

ModuleSet Settings::wanted_modules() const {
  ModuleSet wanted;
  for (size_t row = 0; row < kPreloadedModules.size(); ++row) {
    const SettingInfo& entry = *find_setting(kPreloadedModules[row].setting);
    const Setting setting = setting_of(entry);
    wanted[row] = origin(setting) != Origin::kDefault && is_on(setting) != has_rule(entry, kInverted);
  }
  return wanted;
}

void Settings::report_ignored() const {
  report_misspelt();
  const ModuleSet missed = wanted_modules() & absent_modules_;
  Mentions without_module;
  for (size_t row = 0; row < kPreloadedModules.size(); ++row) {
    const PreloadedModule& module = kPreloadedModules[row];
    if (!missed[row]) continue;
    mention(without_module, {source_of(setting_of(*find_setting(module.setting))),
                             " (it needs a module: extrae run --with ", module.name, ")"});
  }
  if (!without_module.empty()) report({"ignoring ", without_module});

  Mentions idle;
  for (const auto& [name, harmless] : kVariablesWithoutEffect) {
    const std::string_view value = platform::variable(name);
    if (!value.empty() && !equals_in_any_case(trimmed(value), harmless)) mention(idle, {name});
  }
  Mentions variables;
  for (const SettingInfo& entry : kSettings) {
    const Setting setting = setting_of(entry);
    const std::string_view value = values_.find(setting, Origin::kEnvironment).value_or("");
    if (!value.empty() && origin(setting) < Origin::kEnvironment && value != text(setting)) {
      mention(variables, {entry.variable});
    }
  }
  if (idle.empty() && ignored_xml_.empty() && variables.empty()) return;
  const bool has_elements = !ignored_xml_.empty();
  report({"ignoring ", idle, idle.empty() ? "" : " (no effect here)",
          !idle.empty() && has_elements ? "; " : "", ignored_xml_, has_elements ? " in " : "",
          has_elements ? xml_path_.c_str() : "",
          !variables.empty() && (has_elements || !idle.empty()) ? "; " : "", variables,
          variables.empty() ? "" : " (the XML decides)"});
}

}  // namespace extrae::config
