#define EXTRAE_FOR_MUSL  // the linter reads this file with glibc's headers
#include "host/modules/support/thread_stacks.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

#include "host/modules/support/runtime.h"
#include "host/modules/support/untraced.h"

namespace extrae::modules {
namespace {

// A sample within a module's first call takes 18 KiB. This admits 32 KiB, of which musl may take 2 for
// thread-local variables.
constexpr size_t kLeastSize = size_t{30} * 1024;
// A stack below this size grows by as much, and so only once, however many modules see the call.
constexpr size_t kGrowth = size_t{64} * 1024;

enum class Stack : uint8_t { kUnknown, kTooSmall, kLargeEnough };

constinit thread_local Stack own_stack = Stack::kUnknown;

size_t stack_size_in(const pthread_attr_t& attributes) {
  size_t size = 0;
  pthread_attr_getstacksize(&attributes, &size);
  return size;
}

bool has_programs_stack(const pthread_attr_t& attributes) {
  void* address = nullptr;
  size_t size = 0;
  return pthread_attr_getstack(&attributes, &address, &size) == 0;
}

// In the child, the thread would pass for a main thread.
[[gnu::constructor]] void decide_before_forks() {
  call_untraced([] { pthread_atfork([] { has_stack_to_record(); }, nullptr, nullptr); });
}

}  // namespace

bool has_stack_to_record() {
  if (own_stack == Stack::kUnknown) [[unlikely]] {
    const bool is_large = syscall(SYS_gettid) == getpid() || has_stack_to_record(pthread_self());
    own_stack = is_large ? Stack::kLargeEnough : Stack::kTooSmall;
  }
  return own_stack == Stack::kLargeEnough;
}

// musl only copies from the thread's descriptor.
bool has_stack_to_record(pthread_t thread) {
  pthread_attr_t attributes;
  return pthread_getattr_np(thread, &attributes) == 0 && stack_size_in(attributes) >= kLeastSize;
}

void warn_of_small_stack() {
  runtime().warn("the modules leave out threads that have less than 32 KiB of stack");
}

int create_thread(CreateThread* create, pthread_t* thread, const pthread_attr_t* attributes,
                  void* (*routine)(void*), void* argument) {
  if (attributes == nullptr || stack_size_in(*attributes) >= kGrowth)
    return create(thread, attributes, routine, argument);
  pthread_attr_t own = *attributes;  // musl's holds no resource
  if (!has_programs_stack(own)) {
    pthread_attr_setstacksize(&own, stack_size_in(own) + kGrowth);
  } else if (stack_size_in(own) < kLeastSize && read_gate() > EXTRAE_GATE_CLOSED && has_stack_to_record()) {
    warn_of_small_stack();
  }
  return create(thread, &own, routine, argument);
}

}  // namespace extrae::modules
