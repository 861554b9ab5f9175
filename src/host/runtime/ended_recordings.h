// Keeps the directory of a bounded service from growing with each restart, worker or session.
#pragma once

#include <string_view>

#include "shared/config/settings.h"
#include "shared/platform/fixed_text.h"

namespace extrae::runtime {

// If the settings have a size or an age, deletes the oldest bounded recordings of the list whose processes
// have ended, and strikes them from it. It leaves that to another process that has the list's lock. Needs a
// HostGuard.
void remove_ended_recordings(const config::Settings& settings, const platform::Path& list,
                             std::string_view raw_directory, std::string_view host);

}  // namespace extrae::runtime
