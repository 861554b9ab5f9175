// For a module's thread-local variables that malloc or a signal handler may be the first to touch.
#pragma once

#include <features.h>

#ifdef __GLIBC__
// With any other model, that first use may call malloc.
#define EXTRAE_PREALLOCATED [[gnu::tls_model("initial-exec")]]
#else
// musl allocates them all when it loads a library, and refuses that model in dlopen.
#define EXTRAE_PREALLOCATED
#endif
