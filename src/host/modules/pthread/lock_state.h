// What the C library keeps in a lock: MutexState and writer_of. Static initializers and locks that processes
// share make that part of its ABI. Other threads change it meanwhile, so an answer only decides what is
// recorded.
#pragma once

#include <features.h>

#ifdef __GLIBC__
#include "host/modules/pthread/lock_state_glibc.h"
#else
#include "host/modules/pthread/lock_state_musl.h"
#endif
