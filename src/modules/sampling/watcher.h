// The thread that owns the timers. It finds the program's threads, so they need not call us.
#pragma once

#include "modules/sampling/plan.h"

namespace extrae::modules::sampling {

// Starts, redirects or ends the thread. Call these where other modules let calls pass.
void follow_plan(const Plan& plan);
void follow_plan_in_child();

}  // namespace extrae::modules::sampling
