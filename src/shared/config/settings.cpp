#include "shared/config/settings.h"

#include <unistd.h>

#include "shared/config/parent_run.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/environment.h"

namespace extrae::config {
namespace {

// Variables that were sourced from a file saved on Windows end in a carriage return.
std::string_view variable(const char* name) { return trimmed(platform::variable(name)); }

// Leaves the path to use in `path`.
void find_in_parents_directory(std::string_view name, Value& path) {
  const std::optional<ParentRun> parent = parse_parent_run(variable(info(Setting::kParentRun).variable));
  if (!parent || name.starts_with('/') || access(path.c_str(), F_OK) == 0) return;
  if (!path.assign({parent->directory, "/", name}) || access(path.c_str(), F_OK) != 0) path.assign({name});
}

}  // namespace

void Settings::report(platform::TextParts problem) const {
  (listener_ != nullptr ? listener_ : platform::warn)(problem);
}

bool Settings::accept(const SettingInfo& entry, std::string_view value, std::string_view subject) {
  switch (normalise(entry, value, scratch_)) {
    case Reading::kExact: return true;
    case Reading::kFractionCut:
      report({subject, "=", value, " loses its fraction, as in Extrae; use a smaller unit"});
      return true;
    case Reading::kTooLong: report({"ignoring ", subject, ": it is longer than 4095 bytes"}); break;
    case Reading::kNonsense:
      // Without its bound, a service would fill the disk.
      if (has_rule(entry, kIsBound)) {
        const std::string_view usual = entry.kind == Kind::kTime ? "10m" : "64M";
        report({"using ", usual, " for ", subject, "=", value, ": it must be ", expected_form(entry.kind)});
        return normalise(entry, usual, scratch_) == Reading::kExact;
      }
      report({"ignoring ", subject, "=", value, ": it must be ", expected_form(entry.kind), entry.choices});
      break;
  }
  return false;
}

void Settings::keep(Setting setting, Origin origin, std::string_view value) {
  if (!values_.put(setting, origin, value)) {
    report({"ignoring the setting '", info(setting).name, "': all settings together may take 32 KiB"});
  }
}

void Settings::read_environment() {
  for (const SettingInfo& entry : kSettings) {
    const Setting setting = setting_of(entry);
    std::string_view value = variable(entry.variable);
    if (value.empty() && setting == Setting::kConfigFile) value = variable("MPTRACE_CONFIG_FILE");
    if (!value.empty() && accept(entry, value, entry.variable)) {
      if (has_rule(entry, kInputFile)) find_in_parents_directory(value, scratch_);
      keep(setting, Origin::kEnvironment, scratch_);
    } else {
      values_.erase(setting, Origin::kEnvironment);
    }
  }
  // The program may have written the file since the last try.
  if (!has_xml_) xml_path_.assign({});
  follow_config_file();
}

void Settings::set(Setting setting, std::string_view value, Origin origin) {
  if (accept(info(setting), value, info(setting).name)) keep(setting, origin, scratch_);
  follow_config_file();
}

void Settings::forget_session() {
  values_.erase_all(Origin::kSession);
  follow_config_file();
}

void Settings::follow_config_file() {
  if (text(Setting::kConfigFile) == xml_path_) return;
  xml_path_.assign({text(Setting::kConfigFile)});
  values_.erase_all(Origin::kXml);
  ignored_xml_.assign({});
  has_xml_ = !xml_path_.empty() && read_xml_file();
}

bool Settings::is_under_run() const {
  return values_.find(Setting::kRunDirectory, Origin::kEnvironment).has_value();
}

bool Settings::is_overruled(const SettingInfo& entry, Origin origin) const {
  if (has_rule(entry, kRunDecides) && is_under_run()) return origin == Origin::kXml;
  return origin == Origin::kEnvironment && has_xml_ && has_rule(entry, kXmlDecides);
}

Origin Settings::origin(Setting setting) const {
  for (const Origin origin : {Origin::kSession, Origin::kProperty, Origin::kEnvironment, Origin::kXml}) {
    if (values_.find(setting, origin) && !is_overruled(info(setting), origin)) return origin;
  }
  return Origin::kDefault;
}

Mentions Settings::source_of(Setting setting) const {
  const SettingInfo& entry = info(setting);
  const Origin winner = origin(setting);
  Mentions source;
  if (winner == Origin::kXml || (winner == Origin::kDefault && is_overruled(entry, Origin::kEnvironment))) {
    std::string_view attribute = platform::after_last(entry.xml, '/');
    const std::string_view element = take_item(attribute, '@');
    source.assign({"<", element, ">", attribute.empty() ? "" : " ", attribute, " in ", xml_path_});
  } else if (winner == Origin::kProperty || winner == Origin::kSession) {
    source.assign({winner == Origin::kProperty ? "the property extrae." : "the setting ", entry.name});
  } else {
    source.assign({entry.variable});
  }
  return source;
}

std::string_view Settings::text(Setting setting) const {
  const Origin winner = origin(setting);
  const std::string_view value = winner == Origin::kDefault ? "" : values_.find(setting, winner).value_or("");
  return value.empty() ? info(setting).default_value : value;
}

bool Settings::profiles() const {
  const std::string_view mode = text(strongest({Setting::kMode, Setting::kVampirMode}));
  return mode == "profile" || mode == "stat";
}

ClockChoice Settings::clock() const {
  const std::string_view choice = text(Setting::kClock);
  if (choice == "counter") return ClockChoice::kCounter;
  if (choice == "monotonic_raw") return ClockChoice::kMonotonicRaw;
  return choice == "system" || choice == "monotonic" ? ClockChoice::kSystem : ClockChoice::kAuto;
}

Setting Settings::strongest(std::initializer_list<Setting> alternatives) const {
  return *std::ranges::max_element(alternatives, {}, [this](Setting each) {
    return text(each).empty() ? Origin::kDefault : origin(each);
  });
}

Setting Settings::result_directory_setting() const {
  const Setting winner = strongest({Setting::kRunDirectory, Setting::kFinalDirectory, Setting::kDirectory});
  return text(winner).empty() ? Setting::kDirectory : winner;
}

// As in Extrae, EXTRAE_DIR is for the files of a running program when the results go elsewhere.
std::string_view Settings::scratch_directory() const {
  const std::string_view directory = text(Setting::kDirectory);
  return directory == result_directory() ? "" : directory;
}

bool Settings::merges_at_end() const {
  const bool has_output = !text(Setting::kOutput).empty();
  if (!has_output && (!is_on(Setting::kMerge) || is_under_run())) return false;
  return !is_on(Setting::kDisableMerge) ||
         origin(Setting::kDisableMerge) < origin(has_output ? Setting::kOutput : Setting::kMerge);
}

void Settings::name_outputs(std::string_view program, platform::Path& outputs) const {
  outputs.assign({text(Setting::kOutput)});
  if (!outputs.empty() || !is_on(Setting::kMerge)) return;
  if (!text(Setting::kMergeBinary).empty()) program = text(Setting::kMergeBinary);
  std::string_view name = text(Setting::kMergeName);
  if (name.empty()) name = platform::after_last(program, '/');
  if (name.empty()) name = "EXTRAE_Paraver_Trace";
  const bool has_format =
      std::ranges::any_of(std::array{".prv", ".prv.gz", ".pftrace", ".otf2", ".html", ".folded", ".extrae"},
                          [name](const char* ending) { return name.ends_with(ending); });
  outputs.assign({name, has_format ? "" : default_extension()});
}

}  // namespace extrae::config
