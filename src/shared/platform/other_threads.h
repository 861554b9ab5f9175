// What the kernel says about this process's other threads.
#pragma once

#include <cstdint>

namespace extrae::platform {

enum class Counted : uint8_t {
  kAlive,
  kAbleToRun,  // without those that wait, with no time limit, for another thread or for a signal
};

// Whether there are more than `spared` of them. False if /proc does not tell.
bool has_other_threads(Counted counted, unsigned spared);

}  // namespace extrae::platform
