// A module works on the stack of the program's thread. glibc allows no stack below 16 KiB, but musl does.
#pragma once

#include <features.h>
#include <pthread.h>

namespace extrae::modules {

using CreateThread = int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);

#if defined(__GLIBC__) && !defined(EXTRAE_FOR_MUSL)

constexpr bool has_stack_to_record() { return true; }

inline int create_thread(CreateThread* create, pthread_t* thread, const pthread_attr_t* attributes,
                         void* (*routine)(void*), void* argument) {
  return create(thread, attributes, routine, argument);
}

#else

// Whether the calling thread's is large enough. It is signal-safe and takes little stack.
bool has_stack_to_record();

// Calls `create`, with a larger stack in place of a small one that the C library would allocate.
int create_thread(CreateThread* create, pthread_t* thread, const pthread_attr_t* attributes,
                  void* (*routine)(void*), void* argument);

#endif

// These exist only with musl. The first is for any thread but the main one.
bool has_stack_to_record(pthread_t thread);
void warn_of_small_stack();

}  // namespace extrae::modules
