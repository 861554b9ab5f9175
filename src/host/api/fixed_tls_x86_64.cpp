// Finds out whether the loader gave the threads' state one place beside every thread's pointer. It does at a
// program's start, and after dlopen while it has room. Only the shared library has this file: in a program,
// the linker replaces the descriptor.
#include <cstdint>

#include "host/runtime/thread_state.h"

namespace {

// As the x86-64 ABI lays it out. For a fixed place the argument is the offset, which is negative; for any
// other it is an address.
struct TlsDescriptor {
  void* resolver;
  intptr_t argument;
};

[[gnu::constructor(101)]] void find_fixed_offset() {
  const intptr_t offset = reinterpret_cast<intptr_t>(&extrae::runtime::this_thread) -
                          reinterpret_cast<intptr_t>(__builtin_thread_pointer());
  const TlsDescriptor* descriptor = nullptr;
  asm("lea _ZN6extrae7runtime11this_threadE@TLSDESC(%%rip), %0" : "=a"(descriptor));
  if (offset < 0 && descriptor->argument == offset)
    __atomic_store_n(&extrae::runtime::fixed_thread_offset, offset, __ATOMIC_RELAXED);
}

}  // namespace
