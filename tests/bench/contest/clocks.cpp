// No tracer: the unit, the system's clock, and the floors under a tracer's costs and stalls.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>

#include "contender.h"
#include "extrae/types.h"

extern "C" EXTRAE_HOT_ void do_nothing(unsigned type, unsigned long long value);

namespace {

std::array<uint64_t, 32768> buffer;
int file = -1;

void write_8_bytes(uint64_t count) {
  buffer[count % buffer.size()] = count;
  if (count % buffer.size() == 0 && write(file, buffer.data(), sizeof buffer) < 0) std::abort();
}

void read_system_clock(uint64_t /*count*/) {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
}

}  // namespace

contest::Calls contest::calls() {
  const Lifecycle with_file{[] { file = creat("words", 0600); }, [] { close(file); }};
  return {{"counter", {{}, [](uint64_t) { benchmark::DoNotOptimize(extrae::platform::read_cpu_counter()); }}},
          {"clock_gettime", {{}, [](uint64_t count) { read_system_clock(count); }}},
          {"empty library call", {{}, [](uint64_t count) { do_nothing(0, count); }}},
          {"8 bytes written", {with_file, [](uint64_t count) { write_8_bytes(count); }}}};
}
