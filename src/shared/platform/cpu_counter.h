// The processor's own clock. Each back end gives:
//   read_cpu_counter()         the reading
//   hold_back_cpu_counter()    keeps the next reading from overtaking the loads before it
//   cpu_counter_is_steady()    whether it keeps one rate in all power states
//   kCpuCounterClockSource     the kernel's name for it; empty where there is no back end
#pragma once

#if defined(__x86_64__)
#include "shared/platform/cpu_counter_x86_64.h"
#elif defined(__aarch64__)
#include "shared/platform/cpu_counter_aarch64.h"
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#include "shared/platform/cpu_counter_ppc64le.h"
#elif defined(__riscv) && __riscv_xlen == 64
#include "shared/platform/cpu_counter_riscv64.h"
#else
#include "shared/platform/cpu_counter_none.h"
#endif
