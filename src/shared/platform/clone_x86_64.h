#pragma once

#include <sys/syscall.h>
#include <sys/types.h>

namespace extrae::platform {

inline pid_t start_clone(int (*start)(void*), void* stack_end, int flags, void* argument) {
  long result = SYS_clone;  // NOLINT(misc-const-correctness): the assembly writes it
  // The child has the parent's registers but another stack, so it must never reach the compiler's code.
  asm volatile(R"(
      syscall
      test %%rax, %%rax
      jnz 1f
      xor %%ebp, %%ebp
      mov %%rdx, %%rdi
      call *%%rbx
      mov %%eax, %%edi
      mov %[exit], %%eax
      syscall
    1:)"
               : "+a"(result)
               : "D"(long{flags}), "S"(stack_end), "b"(start), "d"(argument), [exit] "i"(SYS_exit)
               : "rcx", "r11", "cc", "memory");
  return static_cast<pid_t>(result);
}

}  // namespace extrae::platform
