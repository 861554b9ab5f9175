// What EXTRAE_SNAPSHOT_ON costs a recording thread, and what its watcher takes.
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <latch>
#include <string>
#include <thread>
#include <vector>

#include "counter_read.h"
#include "extrae/extrae.hpp"
#include "shared/platform/process_facts.h"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr uint64_t kCalls = 500'000;

void named_regions() {
  for (uint64_t count = 0; count < kCalls; ++count) {
    EXTRAE_SCOPE("request");
  }
}

void named_spans() {
  for (uint64_t count = 0; count < kCalls; ++count) extrae::Span("request").end();
}

void other_regions() {
  for (uint64_t count = 0; count < kCalls; ++count) {
    EXTRAE_SCOPE("other");
  }
}

std::string text_of(const fs::path& path) {
  std::ifstream file(path);
  std::string text;
  std::getline(file, text, '\xFF');
  return text;
}

// A run under a bound of 64 MB. Its watcher is known by the TZ that it inherits.
class Run {
 public:
  explicit Run(const char* rules) {
    setenv("TZ", mark_.c_str(), 1);  // NOLINT(concurrency-mt-unsafe): there is no other thread yet
    const std::array<extrae_setting_t, 3> settings{
        {{"dir", mark_.c_str()}, {"max_size", "64M"}, {"snapshot_on", rules}}};
    session_ = Extrae_start(settings.data(), settings.size());
    std::this_thread::sleep_for(100ms);
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
      if (text_of(entry.path() / "comm") == "extrae-watch\n" &&
          text_of(entry.path() / "environ").find(mark_) != std::string::npos)
        watcher_ = entry.path();
    }
    if (*rules != '\0' && watcher_.empty()) std::abort();
  }
  ~Run() {
    Extrae_stop(session_);
    fs::remove_all(mark_);
    while (!watcher_.empty() && !text_of(watcher_ / "cmdline").empty()) std::this_thread::sleep_for(1ms);
  }
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // With the processes that saved its snapshots.
  double watcher_ns() const {
    if (watcher_.empty()) return 0;
    const std::string stat = text_of(watcher_ / "stat");
    const uint64_t ticks = extrae::platform::stat_field(stat, 16) + extrae::platform::stat_field(stat, 17);
    return std::stod(text_of(watcher_ / "schedstat")) +
           1e9 * static_cast<double>(ticks) / static_cast<double>(sysconf(_SC_CLK_TCK));
  }
  double peak_mib() const {
    const std::string status = text_of(watcher_ / "status");
    return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
  }

 private:
  // Also the name of its directory.
  std::string mark_ = "watch-cost-" + std::to_string(extrae::platform::random_number());
  int session_ = 0;
  fs::path watcher_;
};

double thread_ns() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e9 * static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec);
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

// Runs with and without rules take turns, so that a noisy moment hits both.
void print_cost(const char* name, void (*work)()) {
  std::array<std::vector<double>, 2> in_thread;
  std::vector<double> in_watcher;
  for (int round = 0; round < 18; ++round) {
    const Run run(round % 2 == 0 ? "" : "request>10s");
    const double before = thread_ns();
    counter_read_ns(kCalls);
    const double unit = thread_ns() - before;
    const double watcher_before = run.watcher_ns();
    const double began = thread_ns();
    work();
    in_thread.at(round % 2).push_back((thread_ns() - began) / unit);
    std::this_thread::sleep_for(100ms);
    if (round % 2 == 1) in_watcher.push_back((run.watcher_ns() - watcher_before) / unit);
  }
  std::printf("%-32s %10.2f %10.2f %10.2f\n", name, median(in_thread[0]), median(in_thread[1]),
              median(in_watcher));
}

template <typename Work>
void print_share(const char* name, const char* rules, int threads, Work work) {
  const Run run(rules);
  std::latch end(1);
  std::vector<std::jthread> idle;
  idle.reserve(threads);
  for (int count = 0; count < threads; ++count) {
    idle.emplace_back([&] {
      Extrae_event(1000, 1);
      end.wait();
    });
  }
  std::this_thread::sleep_for(1s);
  const double before = run.watcher_ns();
  const uint64_t began = extrae::platform::monotonic_ns();
  while (extrae::platform::monotonic_ns() - began < 4'000'000'000) work();
  const auto time = static_cast<double>(extrae::platform::monotonic_ns() - began);
  std::printf("%-54s %6.2f%% %6.1f MiB\n", name, 100 * (run.watcher_ns() - before) / time, run.peak_mib());
  end.count_down();
}

void request() {
  EXTRAE_SCOPE("request");
  for (int step = 0; step < 50; ++step) {
    EXTRAE_SCOPE("step");
  }
  std::this_thread::sleep_for(1ms);
}

}  // namespace

int main() {
  std::printf("%-32s %10s %10s %10s\n", "Counter reads for a call of", "no rule", "a rule", "watcher");
  print_cost("the region that a rule names", named_regions);
  print_cost("the span that a rule names", named_spans);
  print_cost("another region", other_regions);

  std::printf("\nThe watcher's share of a core, and its peak memory\n");
  const auto rest = [] { std::this_thread::sleep_for(100ms); };
  print_share("an idle program", "request>10s", 0, rest);
  print_share("an idle program with 500 threads", "request>10s", 500, rest);
  print_share("a request each ms with 50 regions in it, none slow", "request>10s", 0, request);
  print_share("the same, all slow", "request>500us", 0, request);
}
