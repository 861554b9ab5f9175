// The one warning about what was asked for and has no effect.
#include <cstdlib>

#include "config/settings.h"

namespace extrae::config {

void mention(Mentions& list, platform::TextParts item) {
  constexpr size_t kLongEnough = 240;
  const std::string_view so_far = list;
  if (so_far.ends_with("...")) return;
  list.append({so_far.empty() ? "" : ", "});
  list.append(so_far.size() < kLongEnough ? item : platform::TextParts{"..."});
}

void Settings::report_ignored() const {
  // It would take a signal handler.
  const bool has_signal = secure_getenv("EXTRAE_SIGNAL_FLUSH_TERMINATE") != nullptr;
  const std::string_view signal = has_signal ? "EXTRAE_SIGNAL_FLUSH_TERMINATE (a kill loses no event)" : "";
  Mentions variables;
  for (const SettingInfo& entry : kSettings) {
    const Setting setting = setting_of(entry);
    const std::string_view value = values_.find(setting, Origin::kEnvironment).value_or("");
    if (!value.empty() && origin(setting) < Origin::kEnvironment && value != text(setting)) {
      mention(variables, {entry.variable});
    }
  }
  if (signal.empty() && ignored_xml_.empty() && variables.empty()) return;
  const bool has_elements = !ignored_xml_.empty();
  report({"ignoring ", signal, !signal.empty() && has_elements ? "; " : "", ignored_xml_,
          has_elements ? " in " : "", has_elements ? xml_path_.c_str() : "",
          !variables.empty() && (has_elements || !signal.empty()) ? "; " : "", variables,
          variables.empty() ? "" : " (the XML decides)"});
}

}  // namespace extrae::config
