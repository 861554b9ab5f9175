/* Prints the nanoseconds of an event, and of each end of a scope, in the runtime that its argument names. */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

enum { kBatches = 40, kCalls = 100000 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int count, char** arguments) {
  void* runtime = dlopen(arguments[count - 1], RTLD_NOW);
  if (runtime == NULL) return 1;
  void (*event)(uint32_t, uint64_t) = NULL;
  uint64_t (*begin)(uint32_t) = NULL;
  void (*end)(uint32_t, uint64_t) = NULL;
  uint32_t (*define)(const char*, const char*, unsigned) = NULL;
  *(void**)&event = dlsym(runtime, "Extrae_event");
  *(void**)&begin = dlsym(runtime, "Extrae_begin_scope");
  *(void**)&end = dlsym(runtime, "Extrae_end_scope");
  *(void**)&define = dlsym(runtime, "Extrae_define_region");
  const uint32_t region = define("work", NULL, 0);
  for (int batch = 0; batch < kBatches; ++batch) {
    const double start = now();
    for (int call = 0; call < kCalls; ++call) event(1000, call);
    const double middle = now();
    for (int call = 0; call < kCalls / 2; ++call) end(region, begin(region));
    printf("%f %f\n", (middle - start) / kCalls, (now() - middle) / kCalls);
  }
  return 0;
}
