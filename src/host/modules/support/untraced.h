// Work of one module that the others must not take for the program's.
#pragma once

#include <dlfcn.h>

#include <utility>

#include "host/modules/support/runtime.h"

namespace extrae::modules {

// What `work` reads, allocates or locks is not recorded. A module's own QuietSection does not tell the
// runtime.
template <typename Work>
void call_untraced(Work work) {
  [[gnu::tls_model("initial-exec")]] constinit static thread_local Work* current = nullptr;
  Work* const interrupted = std::exchange(current, &work);
  runtime().call_untraced([] { (*current)(); });
  current = interrupted;
}

// So that the program does not find it. The second call frees its text.
inline void forget_loader_error() {
  if (dlerror() != nullptr) dlerror();  // NOLINT(concurrency-mt-unsafe): glibc keeps it for each thread
}

}  // namespace extrae::modules
