// The table of settings as a tool for the External Tools Framework of Eclipse PTP, in its classic format.
#pragma once

#include <string>

namespace extrae::cli {

std::string ptp_tool_xml();

}  // namespace extrae::cli
