// The one warning about what was asked for and has no effect.
#include <cstdlib>

#include "config/settings.h"

namespace extrae::config {
namespace {

bool asks_for_something(const Settings& settings, const SettingInfo& entry) {
  const Setting setting = setting_of(entry);
  if (has_rule(entry, kInverted)) return settings.origin(setting) == Origin::kXml && !settings.is_on(setting);
  return settings.text(setting) != entry.default_value && settings.text(setting) != "0";
}

void mention_unbuilt(const Settings& settings, Mentions& list) {
  const Topic* last = nullptr;
  for (const SettingInfo& entry : kSettings) {
    const Topic& topic = topic_of(entry);
    if (topic.is_built || &topic == last || !asks_for_something(settings, entry)) continue;
    mention(list, {topic.title});
    last = &topic;
  }
  // It would take a signal handler.
  constexpr const char* kFlushSignal = "EXTRAE_SIGNAL_FLUSH_TERMINATE";
  if (secure_getenv(kFlushSignal) != nullptr) mention(list, {kFlushSignal});
}

}  // namespace

void mention(Mentions& list, platform::TextParts item) {
  constexpr size_t kLongEnough = 240;
  const std::string_view so_far = list;
  if (so_far.ends_with("...")) return;
  list.append({so_far.empty() ? "" : ", "});
  list.append(so_far.size() < kLongEnough ? item : platform::TextParts{"..."});
}

void Settings::report_ignored() const {
  Mentions unbuilt;
  mention_unbuilt(*this, unbuilt);
  Mentions variables;
  for (const SettingInfo& entry : kSettings) {
    const Setting setting = setting_of(entry);
    const std::string_view value = values_.find(setting, Origin::kEnvironment).value_or("");
    if (!value.empty() && origin(setting) < Origin::kEnvironment && value != text(setting)) {
      mention(variables, {entry.variable});
    }
  }
  if (unbuilt.empty() && ignored_xml_.empty() && variables.empty()) return;
  const bool has_elements = !ignored_xml_.empty();
  report({"ignoring ", unbuilt, unbuilt.empty() ? "" : " (not in this release)",
          !unbuilt.empty() && has_elements ? "; " : "", ignored_xml_, has_elements ? " in " : "",
          has_elements ? xml_path_.c_str() : "",
          !variables.empty() && (has_elements || !unbuilt.empty()) ? "; " : "", variables,
          variables.empty() ? "" : " (the XML decides)"});
}

}  // namespace extrae::config
