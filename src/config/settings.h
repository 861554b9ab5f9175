// The table of settings, and their values in this process. Nothing here allocates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "platform/fixed_text.h"

namespace extrae::config {

enum class Setting : uint8_t {
  kOn,
  kOutput,
  kConfigFile,
  kSkipAutoStart,
  kDirectory,
  kFinalDirectory,
  kProgramName,
  kRunId,
  kClock,
  kFunctions,
};

struct SettingInfo {
  Setting setting;
  const char* name;      // after "extrae." it is the Java property
  const char* variable;  // in the environment
  std::string_view default_value;
};

inline constexpr auto kSettings = std::to_array<SettingInfo>({
    {Setting::kOn, "on", "EXTRAE_ON", ""},
    {Setting::kOutput, "output", "EXTRAE_OUTPUT", ""},
    {Setting::kConfigFile, "config_file", "EXTRAE_CONFIG_FILE", ""},
    {Setting::kSkipAutoStart, "skip_auto_library_initialize", "EXTRAE_SKIP_AUTO_LIBRARY_INITIALIZE", ""},
    {Setting::kDirectory, "dir", "EXTRAE_DIR", ""},
    {Setting::kFinalDirectory, "final_dir", "EXTRAE_FINAL_DIR", ""},
    {Setting::kProgramName, "program_name", "EXTRAE_PROGRAM_NAME", "TRACE"},
    {Setting::kRunId, "run_id", "EXTRAE_RUN_ID", ""},
    {Setting::kClock, "clock", "EXTRAE_CLOCK", "auto"},
    {Setting::kFunctions, "functions", "EXTRAE_FUNCTIONS", ""},
});

constexpr const SettingInfo& info(Setting setting) { return kSettings[static_cast<size_t>(setting)]; }

// Null if there is none of that name.
const SettingInfo* find_setting(std::string_view name);

// Where a value came from. A later origin wins.
enum class Origin : uint8_t { kDefault, kEnvironment, kProperty, kSession };

enum class ClockChoice : uint8_t { kAuto, kCounter, kSystem };

// A value that makes no sense is reported on stderr, and the default applies.
class Settings {
 public:
  void read_environment();
  void set(Setting setting, std::string_view value, Origin origin);
  // What a session set ends with its run.
  void forget_session();

  // It ends with a NUL.
  std::string_view text(Setting setting) const;

  bool asks_for_tracing() const;
  bool declines_tracing() const { return text(Setting::kOn) == "0"; }
  bool starts_at_load() const;
  ClockChoice clock() const;
  // Where the list and the raw files go. Empty means the working directory.
  std::string_view result_directory() const;

 private:
  void store(Setting setting, std::string_view value);

  std::array<platform::Path, kSettings.size()> values_{};
  std::array<Origin, kSettings.size()> origins_{};
};

}  // namespace extrae::config
