// No tracer: the unit, the system's clock, and the floor of the machine's stalls.
#include <ctime>

#include "contender.h"

contest::Calls contest::calls() {
  return {{"counter", {{}, [](uint64_t) { benchmark::DoNotOptimize(extrae::platform::read_cpu_counter()); }}},
          {"clock_gettime", {{}, [](uint64_t) {
                               timespec time{};
                               clock_gettime(CLOCK_MONOTONIC, &time);
                             }}}};
}
