// Starting, pausing and ending a run.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::runtime {

// `front_end` is a small number. The run ends when no front-end that called init still holds it, so a
// repeated call is harmless, and Java's fini does not cut off a native library's events.
void init(unsigned front_end);
void fini(unsigned front_end);
bool is_started();

void flush();
void pause();
void restart();

// For a call with unusable arguments. Silent while tracing is off.
void refuse(std::string_view problem, uint64_t records);

}  // namespace extrae::runtime
