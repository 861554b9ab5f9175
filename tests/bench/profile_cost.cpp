// What a call costs in profile mode, folding included, and the memory and disk of a short and a long run. Run
// it in an empty directory.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <thread>

#include "extrae/extrae.hpp"
#include "shared/platform/cpu_counter.h"

namespace {

namespace fs = std::filesystem;

// Each makes about so many calls.
void counters(uint64_t calls) {
  for (uint64_t count = 0; count < calls; ++count) Extrae_event(1000 + (count & 3), count);
}

void phases(uint64_t calls) {
  const extrae_type_t type = Extrae_define_type("Phase");
  Extrae_define_value(type, 1, "First");
  for (uint64_t count = 0; count < calls; ++count) Extrae_event(type, 1 + (count & 3));
}

void nested_regions(uint64_t calls) {
  for (uint64_t count = 0; count < calls / 6; ++count) {
    EXTRAE_SCOPE("step");
    {
      EXTRAE_SCOPE("read");
    }
    EXTRAE_SCOPE("solve");
  }
}

void many_paths(uint64_t calls) {
  std::array<extrae_region_t, 100> regions{};
  for (size_t index = 0; index < regions.size(); ++index)
    regions[index] = Extrae_define_region(std::to_string(index).c_str(), "", 0);
  for (uint64_t count = 0; count < calls / 4; ++count) {
    const std::array pair{regions[count % 100], regions[count / 100 % 100]};
    for (const extrae_region_t region : pair) Extrae_enter(region);
    Extrae_leave(pair[1]);
    Extrae_leave(pair[0]);
  }
}

void fibers(uint64_t calls) {
  const extrae_region_t region = Extrae_define_region("request", "", 0);
  for (uint64_t count = 0; count < calls / 2; ++count) {
    const extrae_place_t place{EXTRAE_FIBER_TRACK(count), 0, EXTRAE_CLOCK_NOW};
    Extrae_enter_at(&place, region);
    Extrae_leave_at(&place, region);
  }
}

void bare_reads(uint64_t calls) {
  for (uint64_t count = 0; count < calls; ++count)
    asm volatile("" : : "r"(extrae::platform::read_cpu_counter()));
}

uint64_t thread_time_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return time.tv_sec * 1'000'000'000 + time.tv_nsec;
}

double nanoseconds_for_each(void (*work)(uint64_t), const char* mode) {
  constexpr uint64_t kCalls = 4'000'000;
  const extrae_setting_t setting{"mode", mode};
  const int session = Extrae_start(&setting, 1);
  const uint64_t began = thread_time_ns();
  work(kCalls);
  const uint64_t time = thread_time_ns() - began;
  Extrae_stop(session);
  fs::remove_all("set-0");
  return static_cast<double>(time) / kCalls;
}

// Each is measured right after the unit, so that a noisy moment hits both.
void print_cost(const char* name, void (*work)(uint64_t)) {
  std::printf("%-44s", name);
  for (const char* mode : {"trace", "profile"}) {
    std::array<double, 9> ratios{};
    for (double& ratio : ratios) {
      const double unit = nanoseconds_for_each(bare_reads, mode);
      ratio = nanoseconds_for_each(work, mode) / unit;
    }
    std::ranges::sort(ratios);
    std::printf(" %8.2f", ratios[ratios.size() / 2]);
  }
  std::printf("\n");
}

uint64_t kilobytes_on_disk() {
  uint64_t bytes = 0;
  for (const fs::directory_entry& file : fs::directory_iterator("set-0")) bytes += file.file_size();
  return bytes / 1024;
}

void print_footprint(uint64_t events) {
  static_cast<void>(std::fflush(stdout));
  if (fork() == 0) {
    const extrae_setting_t setting{"mode", "profile"};
    const int session = Extrae_start(&setting, 1);
    const auto half = [events] {
      counters(events / 4);
      nested_regions(events / 4);
    };
    std::thread other(half);
    half();
    other.join();
    const uint64_t while_running = kilobytes_on_disk();
    Extrae_stop(session);
    std::printf("%4lu million events on 2 threads: %lu KiB on disk while running, %lu KiB at the end, ",
                events / 1'000'000, while_running, kilobytes_on_disk());
    static_cast<void>(std::fflush(stdout));
    _exit(0);
  }
  int status = 0;
  rusage usage{};
  if (wait3(&status, 0, &usage) < 0 || status != 0) std::abort();
  std::printf("a peak of %ld KiB in memory\n", usage.ru_maxrss);
  fs::remove_all("set-0");
}

}  // namespace

int main() {
  print_footprint(2'000'000);
  print_footprint(200'000'000);
  std::printf("\n%-44s %8s %8s\n", "Counter reads of CPU time for", "trace", "profile");
  print_cost("an event of a numeric type", counters);
  print_cost("an event of a labelled type", phases);
  print_cost("each end of a region, on 3 paths", nested_regions);
  print_cost("each end of a region, on 10,000 paths", many_paths);
  print_cost("each end of a region on a new fiber", fibers);
  fs::remove("TRACE.mpits");
}
