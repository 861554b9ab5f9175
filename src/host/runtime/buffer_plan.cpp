#include "host/runtime/buffer_plan.h"

#include <algorithm>

#include "shared/format/record.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {
namespace {

using config::Setting;

constexpr uint64_t kLargestEvent = 2 * format::kWordSize;
constexpr uint64_t kSmallestVampirBuffer = uint64_t{100} * 1024;

uint64_t bytes_in(const config::Settings& settings, Setting setting) {
  uint64_t bytes = settings.number(setting);
  if (setting == Setting::kBufferEvents) bytes = std::min(bytes, kLargestBuffer) * kLargestEvent;
  if (bytes > kLargestBuffer) platform::warn({"a thread's buffer is limited to 1 GiB"});
  return std::min(bytes, kLargestBuffer);
}

}  // namespace

BufferPlan plan_buffers(const config::Settings& settings) {
  if (settings.profiles()) return {};
  BufferPlan plan;
  const Setting for_all =
      settings.strongest({Setting::kBufferBytes, Setting::kBufferEvents, Setting::kVampirBuffer});
  uint64_t size = bytes_in(settings, for_all);
  if (for_all == Setting::kVampirBuffer) size = std::max(size, kSmallestVampirBuffer);
  plan.first_thread_alone = plan.first_thread = plan.other_threads = size;

  const Setting for_others = settings.strongest({Setting::kThreadBufferBytes, Setting::kVampirThreadBuffer});
  if (const uint64_t own_size = bytes_in(settings, for_others)) {
    plan.other_threads =
        for_others == Setting::kVampirThreadBuffer ? std::max(own_size, kSmallestVampirBuffer) : own_size;
  } else if (for_all == Setting::kVampirBuffer) {
    plan.first_thread = size / 10 * 7;
    plan.other_threads = size / 10;
  }
  return plan;
}

}  // namespace extrae::runtime
