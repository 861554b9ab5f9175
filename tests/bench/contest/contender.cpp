#include "contender.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <latch>
#include <semaphore>
#include <thread>
#include <vector>

#include "../counter_read.h"

namespace contest {
namespace {

using extrae::platform::monotonic_ns;

constexpr uint64_t kUnitReads = 1'000'000;

class LoopTime : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    nanoseconds = runs.at(0).real_accumulated_time * 1e9;
  }

  double nanoseconds = 0;  // the mean of the threads
};

uint64_t time_of(const std::function<void()>& work) {
  const uint64_t began = monotonic_ns();
  work();
  return monotonic_ns() - began;
}

// The last flush counts, or a tracer could win by keeping everything for the end.
void sustained(const Call& call, int threads, int64_t count) {
  const double unit_before = counter_read_ns(kUnitReads);
  std::atomic<uint64_t> closing_ns = 0;
  const auto loop = [&](benchmark::State& state) {
    call.lifecycle.begin_thread(state.thread_index());
    call.repeat(state);
    closing_ns += time_of(call.lifecycle.end_thread);
  };
  benchmark::RegisterBenchmark("call", loop)
      ->Iterations(count / call.events_each)
      ->Threads(threads)
      ->UseRealTime();
  call.lifecycle.start();
  LoopTime loop_time;
  benchmark::RunSpecifiedBenchmarks(&loop_time);
  closing_ns += time_of(call.lifecycle.stop);
  const double total_ns = loop_time.nanoseconds + static_cast<double>(closing_ns) / threads;
  std::printf("{\"ns\": %f, \"unit\": %f}\n", total_ns / static_cast<double>(count),
              (unit_before + counter_read_ns(kUnitReads)) / 2);
}

void each(const Call& call, int64_t count) {
  std::vector<uint32_t> ticks(count, 1);
  call.lifecycle.start();
  call.lifecycle.begin_thread(0);
  const uint64_t first_tick = extrae::platform::read_cpu_counter();
  const auto nanoseconds = static_cast<double>(time_of([&] { call.time_each(ticks); }));
  const double tick_ns = nanoseconds / static_cast<double>(extrae::platform::read_cpu_counter() - first_tick);
  call.lifecycle.end_thread();
  call.lifecycle.stop();
  const auto rare = ticks.end() - 1 - count / 10'000;
  std::ranges::nth_element(ticks, rare);
  std::printf("{\"rare_ns\": %f, \"longest_ns\": %f}\n", *rare * tick_ns, std::ranges::max(ticks) * tick_ns);
}

double resident_kib() {
  std::ifstream totals("/proc/self/smaps_rollup");
  for (std::string line; std::getline(totals, line);) {
    if (line.starts_with("Rss:")) return std::stod(line.substr(4));
  }
  std::abort();
}

// What the process has grown by while its threads wait, each after `count` calls.
void idle(const Call& call, int threads, int64_t count) {
  const auto record = [&](int thread) {
    call.lifecycle.begin_thread(thread);
    for (int64_t done = 1; done <= count; ++done) call.once(done);
  };
  call.lifecycle.start();
  record(0);
  const double before = threads > 1 ? resident_kib() : 0;
  std::binary_semaphore recorded(0);
  std::latch measured(1);
  std::vector<std::thread> others;
  for (int thread = 1; thread < threads; ++thread) {
    others.emplace_back([&, thread] {
      record(thread);
      recorded.release();
      measured.wait();
      call.lifecycle.end_thread();
    });
    recorded.acquire();
  }
  const double each_kib = threads > 1 ? (resident_kib() - before) / (threads - 1) : 0;
  measured.count_down();
  for (std::thread& other : others) other.join();
  call.lifecycle.end_thread();
  call.lifecycle.stop();
  std::printf("{\"kib\": %f}\n", each_kib);
}

}  // namespace
}  // namespace contest

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const contest::Calls calls = contest::calls();
  if (arguments.size() != 4 || !calls.contains(arguments[0])) return 2;
  const contest::Call& call = calls.at(arguments[0]);
  const int threads = std::stoi(arguments[2]);
  const int64_t count = std::stoll(arguments[3]);
  if (arguments[1] == "sustained") {
    contest::sustained(call, threads, count);
  } else if (arguments[1] == "each") {
    contest::each(call, count);
  } else {
    contest::idle(call, threads, count);
  }
}
