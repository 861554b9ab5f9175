// Waits for child processes, and the ends of processes that have nothing else to record. Several modules
// contain this code, and one of those that are loaded records for all.
#pragma once

namespace extrae::modules {

// Each such module defines it: whether its settings want these records. It is called inside OwnWork, perhaps
// from a signal handler.
bool follows_children();

// Only there is every process wanted. Otherwise a preload also reaches the other commands of a job script.
bool is_under_extrae_run();

}  // namespace extrae::modules
