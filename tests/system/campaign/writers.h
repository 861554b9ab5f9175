// The traced side of the campaign.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "system/campaign/ledger.h"

namespace test {

inline constexpr int64_t kForEver = INT64_MAX;

// One thread at a time may use it.
class Writer {
 public:
  Writer(Ledger& ledger, size_t number, char shape);

  // Signal-safe for a plain writer.
  void step() const;
  void steps(int64_t count) const;
  int64_t done() const { return account_->steps.load(std::memory_order_relaxed); }

 private:
  Account* account_;
  uint32_t number_;
  char shape_;
  uint32_t region_ = 0;
};

// What the first writer does between two of its steps.
struct Fault {
  int64_t step;
  std::function<void()> cause;
};

// A thread for each shape. They start together, and take turns where there are too few processors. Well
// past the last fault they slow down, which keeps the trace small if its effect is late.
std::vector<std::jthread> start_writers(Ledger& ledger, const std::string& shapes, int64_t steps,
                                        const std::vector<Fault>& faults = {});

}  // namespace test
