// The settings that a session brings.
#pragma once

#include <span>
#include <string_view>

#include "extrae/tracer.h"
#include "host/runtime/process.h"

namespace extrae::runtime {

// Turns tracing on. Once there is a recording, those that would change it are ignored with a warning.
void apply_session_settings(const LockedProcess& process, std::span<const extrae_setting_t> given);

std::string_view outputs_among(std::span<const extrae_setting_t> given);

}  // namespace extrae::runtime
