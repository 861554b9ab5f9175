// Starting, pausing and ending a run.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "extrae/tracer.h"

namespace extrae::runtime {

// `front_end` is a small number. The run ends when no front-end that called init still holds it, so a
// repeated call is harmless, and Java's fini does not cut off a native library's events.
void init(unsigned front_end);
void fini(unsigned front_end);

// Sessions hold the run too, and are counted. False if nothing can be recorded.
bool start_session(std::span<const extrae_setting_t> wishes);
// False if it ended the run and an output could not be written.
bool stop_session();

bool is_started();
bool is_recording();

void flush();
void pause();
void restart();

// For a call with unusable arguments. Silent while tracing is off.
void refuse(std::string_view problem, uint64_t records);

}  // namespace extrae::runtime
