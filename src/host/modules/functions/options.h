// The module's settings. They are read when an instrumented function first runs while tracing is on, and
// again when a later session has other ones.
#pragma once

#include <atomic>

#include "shared/rules/rules.h"

namespace extrae::functions {

struct Options {
  // Stored last with release. The rest changes again only as a session begins.
  std::atomic<bool> is_read{false};
  std::atomic<bool> is_selective{false};
  // The runtime's, or one that adds counters.
  uint64_t (*write_function)(uint64_t address, unsigned flags) = nullptr;
  rules::Rules rules;
};

[[gnu::visibility("hidden")]] extern constinit Options options;

void read_options();

}  // namespace extrae::functions
