#pragma once

#include <sys/syscall.h>
#include <sys/types.h>

namespace extrae::platform {

inline pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  long result = 0;
  // The child has the parent's registers but another stack, so it must never reach the compiler's code.
  asm volatile(R"(
      mov x0, %[flags]
      mov x1, %[stack]
      mov x8, %[clone]
      svc 0
      cbnz x0, 1f
      mov x0, %[argument]
      blr %[start]
      mov x8, %[exit]
      svc 0
    1:
      mov %[result], x0)"
               : [result] "=r"(result)
               : [flags] "r"(long{flags}), [stack] "r"(stack_end), [start] "r"(start),
                 [argument] "r"(argument), [clone] "i"(SYS_clone), [exit] "i"(SYS_exit)
               : "x0", "x1", "x8", "memory");
  return static_cast<pid_t>(result);
}

}  // namespace extrae::platform
