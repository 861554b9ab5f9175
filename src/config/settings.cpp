#include "config/settings.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>

#include "platform/diagnostics.h"

namespace extrae::config {
namespace {

static_assert(std::ranges::all_of(kSettings,
                                  [](const SettingInfo& entry) { return &info(entry.setting) == &entry; }));

bool is_one_of(std::string_view value, platform::TextParts words) {
  return std::ranges::any_of(words, [&](std::string_view word) {
    return value.size() == word.size() && strncasecmp(value.data(), word.data(), word.size()) == 0;
  });
}

// Variables sourced from a file saved on Windows end in a carriage return.
std::string_view trimmed(std::string_view value) {
  constexpr std::string_view kBlanks = " \t\r\n";
  value.remove_prefix(std::min(value.find_first_not_of(kBlanks), value.size()));
  value.remove_suffix(value.size() - (value.find_last_not_of(kBlanks) + 1));
  return value;
}

// What the value should have been, or null if it is fine.
const char* objection_to(Setting setting, std::string_view value) {
  switch (setting) {
    case Setting::kOn: return is_one_of(value, {"0", "1"}) ? nullptr : "1 or 0";
    case Setting::kSkipAutoStart:
      return is_one_of(value, {"1", "yes", "true", "0", "no", "false"}) ? nullptr : "1 or 0";
    case Setting::kClock:
      return is_one_of(value, {"auto", "counter", "system"}) ? nullptr : "auto, counter or system";
    case Setting::kProgramName:
      return value.find_first_of("/\n") == std::string_view::npos ? nullptr : "a file name, not a path";
    default: return nullptr;
  }
}

}  // namespace

const SettingInfo* find_setting(std::string_view name) {
  const auto* found =
      std::ranges::find_if(kSettings, [&](const SettingInfo& entry) { return name == entry.name; });
  return found == kSettings.end() ? nullptr : found;
}

void Settings::store(Setting setting, std::string_view value) {
  platform::Path& stored = values_[static_cast<size_t>(setting)];
  value = trimmed(value);
  const char* expected = value.empty() ? nullptr : objection_to(setting, value);
  if (expected != nullptr) {
    platform::warn({"ignoring ", info(setting).variable, "=", value, ": it must be ", expected});
    stored.assign({});
  } else if (!stored.assign({value})) {
    platform::warn({"ignoring ", info(setting).variable, ": it is longer than 4095 bytes"});
    stored.assign({});
  }
}

void Settings::read_environment() {
  for (const SettingInfo& entry : kSettings) {
    // The caller of a setuid program must not choose files for it to write.
    const char* value = secure_getenv(entry.variable);
    if (value != nullptr || !values_[static_cast<size_t>(entry.setting)].empty()) {
      set(entry.setting, value != nullptr ? value : "", Origin::kEnvironment);
    }
  }
}

void Settings::set(Setting setting, std::string_view value, Origin origin) {
  if (origin < origins_[static_cast<size_t>(setting)]) return;
  store(setting, value);
  origins_[static_cast<size_t>(setting)] = origin;
}

void Settings::forget_session() {
  if (std::ranges::count(origins_, Origin::kSession) == 0) return;
  std::ranges::replace(origins_, Origin::kSession, Origin::kDefault);
  read_environment();
}

std::string_view Settings::text(Setting setting) const {
  const platform::Path& value = values_[static_cast<size_t>(setting)];
  return value.empty() ? info(setting).default_value : value;
}

bool Settings::asks_for_tracing() const {
  return text(Setting::kOn) == "1" || !text(Setting::kOutput).empty() || !text(Setting::kConfigFile).empty();
}

bool Settings::starts_at_load() const {
  return asks_for_tracing() && !is_one_of(text(Setting::kSkipAutoStart), {"1", "yes", "true"});
}

ClockChoice Settings::clock() const {
  if (is_one_of(text(Setting::kClock), {"counter"})) return ClockChoice::kCounter;
  return is_one_of(text(Setting::kClock), {"system"}) ? ClockChoice::kSystem : ClockChoice::kAuto;
}

std::string_view Settings::result_directory() const {
  const std::string_view final_directory = text(Setting::kFinalDirectory);
  return final_directory.empty() ? text(Setting::kDirectory) : final_directory;
}

}  // namespace extrae::config
