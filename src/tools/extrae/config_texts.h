// The table of settings, written out for people.
#pragma once

#include <string>
#include <string_view>

#include "shared/config/setting_table.h"

namespace extrae::cli {

// A stored value, with a time or a size in the largest unit that fits.
std::string readable_value(const config::SettingInfo& entry, std::string_view stored);

// An extrae.xml with every element that has an effect in this release.
std::string starter_xml();

// The tables of docs/settings.md.
std::string reference_tables();

// The table of settings as a tool for the External Tools Framework of Eclipse PTP, in its classic format.
std::string ptp_tool_xml();

}  // namespace extrae::cli
