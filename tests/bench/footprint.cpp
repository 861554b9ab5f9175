// Disk and memory as a run grows tenfold, and the cost of merging it. Run it in an empty directory, with the
// path of the extrae command.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <vector>

#include "counter_read.h"
#include "extrae/extrae.h"

namespace {

namespace fs = std::filesystem;

struct Usage {
  double nanoseconds;
  double peak_megabytes;
};

template <typename Work>
Usage in_a_child(Work work) {
  static_cast<void>(std::fflush(stdout));
  const uint64_t began = extrae::platform::monotonic_ns();
  if (fork() == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  rusage usage{};
  if (wait3(&status, 0, &usage) < 0 || status != 0) std::abort();
  return {static_cast<double>(extrae::platform::monotonic_ns() - began),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

// Two threads at once, so that the merger has to interleave them.
void record(uint64_t events) {
  const auto half = [events] {
    for (uint64_t count = 0; count < events / 2; ++count) Extrae_event(1000 + (count & 3), count % 100);
  };
  Extrae_init();
  std::thread other(half);
  half();
  other.join();
  Extrae_fini();
}

// The median of five.
Usage merge(const char* command, const char* output) {
  std::vector<Usage> runs;
  for (int run = 0; run < 5; ++run) {
    const double unit = counter_read_ns(4'000'000);
    fs::create_directory("out");
    Usage usage = in_a_child([&] {
      if (std::freopen("/dev/null", "w", stdout) != nullptr) {
        execl(command, "extrae", "merge", ".", "-o", (fs::path("out") / output).c_str(), nullptr);
      }
      std::abort();
    });
    fs::remove_all("out");
    usage.nanoseconds /= unit;
    runs.push_back(usage);
  }
  std::ranges::sort(runs, {}, &Usage::nanoseconds);
  return runs[runs.size() / 2];
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  setenv("EXTRAE_ON", "1", 1);
  for (const uint64_t events : {2'000'000, 20'000'000}) {
    const Usage recorder = in_a_child([&] { record(events); });
    const auto count = static_cast<double>(events);
    std::printf("%.0f M events on 2 threads: %.2f bytes an event, %.1f MB in the traced process\n",
                count / 1e6, static_cast<double>(fs::directory_iterator("set-0")->file_size()) / count,
                recorder.peak_megabytes);
    for (const char* output : {"trace.prv"}) {
      const Usage merger = merge(argv[1], output);
      std::printf("  merge to %-14s %5.2f counter reads an event, %5.1f MB\n", output,
                  merger.nanoseconds / count, merger.peak_megabytes);
    }
    fs::remove_all("set-0");
  }
}
