// Finds the setting that a misspelt name was meant to be. Nothing here allocates.
#pragma once

#include <string_view>

#include "shared/config/setting_table.h"

namespace extrae::config {

// `name` is a variable or a property without its prefix, such as "OUPUT" or "circularBuffer". Letter case and
// separators do not count. Null if no setting is close to it.
const SettingInfo* nearest_setting(std::string_view name);

}  // namespace extrae::config
