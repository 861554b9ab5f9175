#include "host/runtime/session_settings.h"

#include "shared/config/misspellings.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {
namespace {

void apply_session_setting(const LockedProcess& process, const extrae_setting_t& entry) {
  const std::string_view name = entry.name != nullptr ? entry.name : "(null)";
  const config::SettingInfo* known = config::find_setting(name);
  if (known == nullptr) {
    const config::SettingInfo* meant = config::nearest_setting(name);
    platform::warn({"ignoring the setting '", name, "': there is none of that name",
                    meant != nullptr ? "; the nearest is " : "", meant != nullptr ? meant->name : ""});
    return;
  }
  const std::string_view value = entry.value != nullptr ? entry.value : "";
  const config::Setting setting = config::setting_of(*known);
  // The environment's outputs stay those of the run, and the session's are written beside them.
  if (setting == config::Setting::kOutput && process->is_started() && process->settings().merges_at_end())
    return;
  if (process->recording_if_open() != nullptr) {
    if (setting == config::Setting::kOutput || process->settings().text(setting) == value) return;
    platform::warn({"ignoring the setting '", name, "': tracing has already begun"});
    return;
  }
  process->settings().set(setting, value, config::Origin::kSession);
}

// Or its outputs would also hold what this process recorded earlier.
void set_apart_from_earlier_runs(const LockedProcess& process) {
  config::Settings& settings = process->settings();
  if (process->recording_number() == 0 || !settings.text(config::Setting::kRunId).empty()) return;
  platform::FixedText<48> run_id;
  run_id.assign({config::kOwnRunPrefix, platform::decimal(platform::random_number())});
  settings.set(config::Setting::kRunId, run_id, config::Origin::kSession);
}

}  // namespace

void apply_session_settings(const LockedProcess& process, std::span<const extrae_setting_t> given) {
  config::Settings& settings = process->settings();
  if (process->recording_if_open() == nullptr) settings.read_environment();
  for (const extrae_setting_t& entry : given) apply_session_setting(process, entry);
  settings.set(config::Setting::kOn, "1", config::Origin::kSession);
  if (!process->is_started()) set_apart_from_earlier_runs(process);
}

std::string_view outputs_among(std::span<const extrae_setting_t> given) {
  std::string_view outputs;
  for (const extrae_setting_t& entry : given) {
    if (entry.name != nullptr && entry.value != nullptr && std::string_view(entry.name) == "output")
      outputs = entry.value;
  }
  return outputs;
}

}  // namespace extrae::runtime
