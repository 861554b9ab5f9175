// The signal that takes a sample.
#pragma once

#include <csignal>

#include "host/modules/sampling/plan.h"

namespace extrae::modules::sampling {

// It is ignored by default, so one that comes late or after an exec does no harm. JVMs do not use it.
inline constexpr int kSignal = SIGURG;
// What our timers send with it.
inline constexpr int kTimerMark = 0x53616d70;

// Opens the unwinder unless the settings want no callers. Hold no lock: it calls the loader.
void read_caller_levels();

// False if the program has a handler of its own.
bool take_signal(const Plan& plan);
bool has_signal();
bool is_our_handler(sighandler_t handler);
void give_signal_back();

}  // namespace extrae::modules::sampling
