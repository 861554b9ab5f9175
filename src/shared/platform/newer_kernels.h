// The numbers of what Linux gained after 3.10, for builds with headers that lack them. The kernel that runs
// the program may refuse any of these, so each use needs another way.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

// NOLINTBEGIN(readability-identifier-naming): the names are the C library's
#if !defined(SYS_getrandom) && defined(__x86_64__)
#define SYS_getrandom 318
#elif !defined(SYS_getrandom) && defined(__powerpc64__)
#define SYS_getrandom 359
#elif !defined(SYS_getrandom)
#define SYS_getrandom 278
#endif

#ifndef SYS_close_range
#define SYS_close_range 436
#endif
// NOLINTEND(readability-identifier-naming)

#ifndef MADV_WIPEONFORK
#define MADV_WIPEONFORK 18
#endif

#ifndef F_OFD_GETLK
#define F_OFD_GETLK 36
#define F_OFD_SETLK 37
#define F_OFD_SETLKW 38
#endif

namespace extrae::platform {

inline constexpr long kRandomWithoutWaiting = 1;  // GRND_NONBLOCK
inline constexpr long kCloseInOwnTable = 2;       // CLOSE_RANGE_UNSHARE

}  // namespace extrae::platform
