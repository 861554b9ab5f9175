// The settings in force in this process. Nothing here uses the heap. The caller serialises all calls.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/config/absent_modules.h"
#include "shared/config/setting_table.h"
#include "shared/config/value_store.h"
#include "shared/config/values.h"
#include "shared/platform/fixed_text.h"

namespace extrae::config {

enum class ClockChoice : uint8_t { kAuto, kCounter, kSystem, kMonotonicRaw };

// Starts a run id that a process made up for itself, so that no other has it.
inline constexpr std::string_view kOwnRunPrefix = "own-run-";

// What the merge at the end of a run needs, besides the outputs.
inline constexpr auto kMergeSettings = std::to_array<Setting>(
    {Setting::kKeepRaw, Setting::kOverwrite, Setting::kSynchronization, Setting::kMergeMemory,
     Setting::kLabels, Setting::kTranslateAddresses, Setting::kMergeBinary, Setting::kRunId});

// A short list for a message.
using Mentions = platform::FixedText<400>;
// Adds an item after a comma, or ends the list with "..." when it is nearly full.
void mention(Mentions& list, platform::TextParts item);

// A value that makes no sense is reported and left out.
class Settings {
 public:
  // Problems go to stderr unless there is a listener.
  using Listener = void (*)(platform::TextParts problem);
  void report_to(Listener listener) { listener_ = listener; }

  // These three also read the XML, if its name has changed.
  void read_environment();
  // For code. An empty value stands for the default.
  void set(Setting setting, std::string_view value, Origin origin);
  // What a session set ends with its run.
  void forget_session();
  void forget_session(Setting setting) { values_.erase(setting, Origin::kSession); }

  // It ends with a NUL, and lasts until the next change.
  std::string_view text(Setting setting) const;
  Origin origin(Setting setting) const;
  bool is_on(Setting setting) const { return text(setting) == "1"; }
  // Times are in nanoseconds. 0 if it is not set.
  uint64_t number(Setting setting) const { return number_in(text(setting)); }
  // Of several ways to say one thing, the one with the strongest origin; among equals, the first.
  Setting strongest(std::initializer_list<Setting> alternatives) const;

  bool is_under_run() const;
  bool has_xml() const { return has_xml_; }
  // One line about all that was asked for and has no effect, if there is any.
  void report_ignored() const;
  // Those that a setting asks for. If they are absent, report_ignored says so.
  ModuleSet wanted_modules() const;
  void note_absent_modules(ModuleSet modules) { absent_modules_ = modules; }
  // One line about the variables that are nearly ours, if there are any.
  void report_misspelt() const;
  // For advice: what gives the setting its value, or would, such as "EXTRAE_DIR" or "<size> in extrae.xml".
  Mentions source_of(Setting setting) const;

  bool asks_for_tracing() const { return is_on(Setting::kOn) || !text(Setting::kOutput).empty(); }
  bool declines_tracing() const { return text(Setting::kOn) == "0"; }
  bool starts_at_load() const { return asks_for_tracing() && !is_on(Setting::kSkipAutoStart); }
  bool profiles() const;
  ClockChoice clock() const;

  // Where the list and the raw files go. Empty means the working directory.
  std::string_view result_directory() const { return text(result_directory_setting()); }
  Setting result_directory_setting() const;
  // Where the live buffers go. Empty means beside the raw files.
  std::string_view scratch_directory() const;

  // Whether the process itself writes traces when its run ends.
  bool merges_at_end() const;
  std::string_view default_extension() const { return profiles() ? ".html" : ".prv"; }
  // The traces that are asked for, with commas between them. `program` gives the default name.
  void name_outputs(std::string_view program, platform::Path& outputs) const;

 private:
  friend class XmlSettings;

  void report(platform::TextParts problem) const;
  // Into `scratch_`. False, after saying why, if it makes no sense. `subject` names it for the user.
  bool accept(const SettingInfo& entry, std::string_view value, std::string_view subject);
  void keep(Setting setting, Origin origin, std::string_view value);
  void follow_config_file();
  bool read_xml_file();
  bool is_overruled(const SettingInfo& entry, Origin origin) const;

  Listener listener_ = nullptr;
  bool has_xml_ = false;
  ModuleSet absent_modules_;
  Mentions ignored_xml_;
  ValueStore values_;
  platform::Path xml_path_;  // the last one that was tried
  Value scratch_;            // too large for a small thread's stack
};

}  // namespace extrae::config
