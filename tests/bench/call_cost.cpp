// What a C call costs, sustained and with its share of the writes. Run it in an empty directory.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "counter_read.h"
#include "extrae/extrae.hpp"

namespace {

constexpr int64_t kCalls = 4'000'000;
constexpr const char* kUnit = "bare counter read";

void start_tracing(const benchmark::State& /*state*/) { Extrae_init(); }

void start_paused(const benchmark::State& /*state*/) {
  Extrae_init();
  Extrae_shutdown();
}

void stop_tracing(const benchmark::State& /*state*/) {
  Extrae_fini();
  std::filesystem::remove_all("set-0");
}

// `call` makes that many of the calls that are measured.
template <int Calls = 1, typename Call>
benchmark::internal::Benchmark* add(const char* name, Call call) {
  const auto loop = [call](benchmark::State& state) {
    uint64_t count = 0;
    for ([[maybe_unused]] auto step : state) call(++count);
  };
  return benchmark::RegisterBenchmark(name, loop)
      ->Iterations(kCalls / Calls)
      ->Repetitions(15)
      ->UseRealTime()
      ->Teardown(stop_tracing);
}

void register_all() {
  const auto event = [](uint64_t count) { Extrae_event(1000 + (count & 3), count); };
  add(kUnit, [](uint64_t) { benchmark::DoNotOptimize(extrae::platform::read_cpu_counter()); });
  add("clock_gettime", [](uint64_t) {
    timespec time{};
    clock_gettime(CLOCK_MONOTONIC, &time);
  });
  add("Extrae_event", event)->Setup(start_tracing);
  add("Extrae_event, on each of 2 threads", event)->Setup(start_tracing)->Threads(2);
  add("Extrae_event, random 64-bit values", [](uint64_t count) {
    Extrae_event(1000, count * 0x9E3779B97F4A7C15U);
  })->Setup(start_tracing);
  add("Extrae_nevent of 4", [](uint64_t count) {
    static constexpr std::array<extrae_type_t, 4> kTypes{1000, 1001, 1002, 1003};
    const std::array<extrae_value_t, 4> values{count, count + 1, count + 2, count + 3};
    Extrae_nevent(4, kTypes.data(), values.data());
  })->Setup(start_tracing);
  const auto scope = [](uint64_t) { EXTRAE_SCOPE("work"); };
  add<2>("each end of EXTRAE_SCOPE", scope)->Setup(start_tracing);
  add<2>("each end of EXTRAE_SCOPE, off", scope);
  add("Extrae_event, off", event);
  add("Extrae_event, paused", event)->Setup(start_paused);
}

class RatioReporter : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& /*context*/) override { return true; }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      samples_[run.run_name.function_name].push_back(run.real_accumulated_time * 1e9 / kCalls);
    }
  }

  void Finalize() override {
    for (auto& [name, times] : samples_) std::ranges::sort(times);
    const auto quartile = [](const std::vector<double>& times, size_t which) {
      return times.at(times.size() * which / 4);
    };
    const double unit = quartile(samples_[kUnit], 2);
    std::printf("%-38s %8s %14s %s\n", "C", "ns", "counter reads", "quartiles");
    for (const auto& [name, times] : samples_) {
      std::printf("%-38s %8.1f %14.2f %.2f-%.2f\n", name.c_str(), quartile(times, 2),
                  quartile(times, 2) / unit, quartile(times, 1) / unit, quartile(times, 3) / unit);
    }
  }

 private:
  std::map<std::string, std::vector<double>> samples_;
};

}  // namespace

int main(int /*argc*/, char** argv) {
  setenv("EXTRAE_ON", "1", 1);
  // Interleaved, so that a noisy moment hits the unit and the calls alike.
  std::string flag = "--benchmark_enable_random_interleaving=true";
  std::array<char*, 2> arguments{argv[0], flag.data()};
  int count = arguments.size();
  benchmark::Initialize(&count, arguments.data());
  register_all();
  RatioReporter reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
}
