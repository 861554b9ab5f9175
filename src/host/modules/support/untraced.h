// Work of one module that the others must not take for the program's.
#pragma once

#include <dlfcn.h>
#include <pthread.h>

#include <utility>

#include "host/modules/support/runtime.h"
#include "host/modules/support/thread_storage.h"

namespace extrae::modules {

// What `work` reads, allocates or locks is not recorded. A module's own QuietSection does not tell the
// runtime.
template <typename Work>
void call_untraced(Work work) {
  EXTRAE_PREALLOCATED constinit static thread_local Work* current = nullptr;
  Work* const interrupted = std::exchange(current, &work);
  runtime().call_untraced([] { (*current)(); });
  current = interrupted;
}

// musl's pthread_atfork may call malloc.
inline void call_in_forked_child(void (*handler)()) {
  call_untraced([handler] { pthread_atfork(nullptr, nullptr, handler); });
}

// So that the program does not find it. The second call frees its text.
inline void forget_loader_error() {
  if (dlerror() != nullptr) dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread
}

}  // namespace extrae::modules
