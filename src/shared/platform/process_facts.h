// What the kernel says about this process, its ancestors and its clock.
#pragma once

#include <sys/types.h>

#include <cstdint>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

using ThreadName = FixedText<16>;

struct ProcessFacts {
  ThreadName name;
  pid_t parent = 0;
  uint64_t start_time = 0;  // in clock ticks since boot; 0 if /proc does not tell
};

ProcessFacts process_facts(pid_t pid);

// Changes at every boot. Empty if /proc does not tell.
FixedText<48> boot_id();

// Tells this process's PID namespace from the others that exist now. May be 0.
uint64_t pid_namespace_id();

// How far its time namespace sets the clocks from the host's. The namespace's id would not do, since the
// kernel gives it to the next one. Empty where there are no such namespaces.
FixedText<128> clock_offsets();

ThreadName this_thread_name();
ThreadName process_name();

uint32_t this_thread_id();
// Before glibc 2.25, getpid gives the child of a bare clone its parent's id.
pid_t this_process_id();

// A number in a line of /proc/PID/stat. Fields count from 1, as in proc(5). The second is a name in
// parentheses that may hold anything.
uint64_t stat_field(std::string_view line, int field);

// Whether it has waited for a child, also before an exec.
bool has_had_children();

// A time on the wall clock by which this process existed, at most 10 ms late. UINT64_MAX if /proc does not
// tell.
uint64_t birth_wall_ns();

uint64_t random_number();

}  // namespace extrae::platform
