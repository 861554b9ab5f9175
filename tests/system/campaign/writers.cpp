#include "system/campaign/writers.h"

#include <unistd.h>

#include <algorithm>
#include <latch>
#include <memory>

#include "extrae/extrae.h"

namespace test {
namespace {

constexpr int64_t kStepsInATurn = 3000;
constexpr int64_t kStepsInAShortThread = 300;
constexpr int64_t kStepsAtFullSpeedAfterFault = 30'000;

// Releasing, and no more: a stronger order would hide races from ThreadSanitizer.
void count(std::atomic<int64_t>& calls) {
  calls.store(calls.load(std::memory_order_relaxed) + 1, std::memory_order_release);
}

void write_until(const Writer& writer, char shape, int64_t last, int64_t slow_from) {
  while (writer.done() < last) {
    const int64_t length = std::min(last - writer.done(), kStepsInATurn);
    if (shape == kShortThreads) {
      for (int64_t left = length; left > 0; left -= kStepsInAShortThread)
        std::thread([&] { writer.steps(std::min(left, kStepsInAShortThread)); }).join();
    } else {
      writer.steps(length);
    }
    if (writer.done() >= slow_from) usleep(5000);
    if (writer.done() < last) std::this_thread::yield();
  }
}

}  // namespace

Writer::Writer(Ledger& ledger, size_t number, char shape)
    : account_(&ledger.at(number)), number_(static_cast<uint32_t>(number)), shape_(shape) {
  account_->shape = shape;
  if (shape == kRegion) region_ = Extrae_define_region(("writer " + std::to_string(number)).c_str(), "", 0);
}

void Writer::step() const {
  const extrae_type_t type = kFirstStepType + number_;
  const extrae_value_t value = done() + 1;
  const bool has_entered = shape_ == kRegion && Extrae_enter(region_) != 0;
  if (has_entered) count(account_->enters);

  if (shape_ == kPair) {
    const std::array types{type, kFirstPairType + number_};
    const std::array values{value, value + kPairOffset};
    Extrae_nevent(2, types.data(), values.data());
  } else if (shape_ == kTrack) {
    const extrae_place_t place{EXTRAE_FIBER_TRACK(number_ + 1), 0, EXTRAE_CLOCK_NOW};
    Extrae_event_at(&place, type, value);
  } else {
    Extrae_event(type, value);
  }
  count(account_->steps);

  if (has_entered) {
    Extrae_leave(region_);
    count(account_->leaves);
  }
  if (shape_ == kLabels && value % 64 == 0) {
    Extrae_define_value(type, value / 64, "label");
    count(account_->labels);
    Extrae_flush();
  }
}

void Writer::steps(int64_t count) const {
  for (; count > 0; --count) step();
}

std::vector<std::jthread> start_writers(Ledger& ledger, const std::string& shapes, int64_t steps,
                                        const std::vector<Fault>& faults) {
  const int64_t slow_from =
      steps == kForEver ? (faults.empty() ? 0 : faults.back().step) + kStepsAtFullSpeedAfterFault : kForEver;
  const auto start = std::make_shared<std::latch>(std::ssize(shapes));
  std::vector<std::jthread> threads;
  threads.reserve(shapes.size());
  for (size_t number = 0; number < shapes.size(); ++number) {
    threads.emplace_back([=, shape = shapes[number], writer = Writer(ledger, number, shapes[number])] {
      start->arrive_and_wait();
      for (const Fault& fault : number == 0 ? faults : std::vector<Fault>()) {
        write_until(writer, shape, fault.step, slow_from);
        fault.cause();
      }
      write_until(writer, shape, steps, slow_from);
    });
  }
  return threads;
}

}  // namespace test
