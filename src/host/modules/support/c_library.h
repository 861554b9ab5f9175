// What the modules need that glibc and musl do differently. Each has a source of its own.
#pragma once

#include <sys/types.h>

#include <cstdio>

namespace extrae::modules {

// The function that the calling module's hides. Null if there is none, and then dlerror has a text.
void* find_next_definition(const char* name);

// The process of a stream from popen. For another stream it is any number.
pid_t read_child_of(const FILE* stream);

// As on_exit. musl does not tell the status, and the handler gets that of a failure.
void call_at_exit(void (*handler)(int status, void* unused));

// Otherwise a thread's first use of the runtime's variables calls malloc. Call the first function in one
// thread, and then the second in another.
void find_runtimes_storage();
bool is_runtimes_storage_preallocated();

}  // namespace extrae::modules
