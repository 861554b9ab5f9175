// What an event costs in a bounded recording, as a ratio to an ordinary one. Run it in an empty directory.
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <filesystem>
#include <string>

#include "extrae/extrae.h"

namespace {

uint64_t thread_time_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

uint64_t time_of_events(uint64_t count) {
  const uint64_t began = thread_time_ns();
  for (uint64_t value = 0; value < count; ++value) Extrae_event(1000 + (value & 3), value);
  return thread_time_ns() - began;
}

// The first events fill the largest of the bounds, so that the others overwrite.
double time_with(const extrae_setting_t& setting) {
  const int session = Extrae_start(&setting, 1);
  time_of_events(6'000'000);
  const uint64_t time = time_of_events(4'000'000);
  Extrae_stop(session);
  std::filesystem::remove_all("set-0");
  return static_cast<double>(time);
}

}  // namespace

int main() {
  std::printf("%-28s %s\n", "CPU time of an event with", "to the ordinary mode");
  for (const extrae_setting_t& setting : std::to_array<extrae_setting_t>({{"max_size", "64M"},
                                                                          {"max_size", "8M"},
                                                                          {"max_size", "1M"},
                                                                          {"max_age", "600s"},
                                                                          {"circular_buffer", "1"}})) {
    // Each is measured right after the ordinary mode, so that a noisy moment hits both.
    std::array<double, 7> ratios{};
    for (double& ratio : ratios) {
      const double ordinary = time_with({"mode", "trace"});
      ratio = time_with(setting) / ordinary;
    }
    std::ranges::sort(ratios);
    std::printf("%-28s %.2f\n", (std::string(setting.name) + "=" + setting.value).c_str(),
                ratios[ratios.size() / 2]);
  }
  std::filesystem::remove("TRACE.mpits");
}
