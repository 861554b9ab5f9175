// Whether any other thread may still run the program's code. Modules name those that will not.
#pragma once

namespace extrae::runtime {

// `count` is called with no lock held. There is room for four.
void add_idle_threads(unsigned (*count)());

bool has_active_threads();
// For when no destructor is left that could wake those that wait.
bool has_threads_able_to_run();

}  // namespace extrae::runtime
