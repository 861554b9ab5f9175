// The thread that owns the timers. It finds the program's threads, so they need not call us.
#pragma once

#include "host/modules/sampling/plan.h"

namespace extrae::modules::sampling {

// Starts, redirects or ends the thread. Call these where other modules let calls pass.
void follow_plan(const Plan& plan);
void follow_plan_in_child();

// Whether a new thread should call the next function, which spares it the wait until it is found.
bool is_sampling();
void sample_this_thread();

// The thread is gone when the first returns, and the second starts another.
void suspend_watcher();
void resume_watcher();

// Stops the timers at once, because the program is about to install a handler of its own. Signal-safe.
void leave_signal_to_program();

// 1 while the thread runs.
unsigned count_watchers();

}  // namespace extrae::modules::sampling
