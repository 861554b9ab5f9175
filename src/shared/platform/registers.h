// Where each processor keeps the addresses of code. Each gives:
//   kReturnAddressWord     where a direct callee saves its return address, in words from its caller's stack
//                          pointer
//   interrupted_address()  the instruction that a signal interrupted; 0 on an unknown processor
#pragma once

#include <ucontext.h>

#include <cstddef>
#include <cstdint>

namespace extrae::platform {

#if defined(__x86_64__)
inline constexpr ptrdiff_t kReturnAddressWord = -1;
inline uint64_t interrupted_address(const ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }
#elif defined(__aarch64__)
inline constexpr ptrdiff_t kReturnAddressWord = -1;  // with gcc it is lower, and found by a search
inline uint64_t interrupted_address(const ucontext_t& context) { return context.uc_mcontext.pc; }
#elif defined(__powerpc64__)
inline constexpr ptrdiff_t kReturnAddressWord = 2;
inline constexpr size_t kNextInstructionRegister = 32;
inline uint64_t interrupted_address(const ucontext_t& context) {
  return context.uc_mcontext.gp_regs[kNextInstructionRegister];
}
#elif defined(__riscv)
inline constexpr ptrdiff_t kReturnAddressWord = -1;
inline uint64_t interrupted_address(const ucontext_t& context) { return context.uc_mcontext.__gregs[REG_PC]; }
#else
inline constexpr ptrdiff_t kReturnAddressWord = -1;
inline uint64_t interrupted_address(const ucontext_t& /*context*/) { return 0; }
#endif

}  // namespace extrae::platform
