// The keys of `property` records that describe where a process ran: one of these, then a name.
#pragma once

#include <string_view>

namespace extrae::format {

inline constexpr std::string_view kNodeProperty = "node.";
inline constexpr std::string_view kTaskProperty = "task.";

}  // namespace extrae::format
