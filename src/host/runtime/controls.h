// Asking about a run that goes on, and pausing or flushing it.
#pragma once

#include <cstdint>
#include <string_view>

namespace extrae::runtime {

bool is_started();
bool is_recording();

void flush();
void pause();
void restart();

// For a call with unusable arguments. Silent while tracing is off.
void refuse(std::string_view problem, uint64_t records);

}  // namespace extrae::runtime
