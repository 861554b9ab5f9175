// As many events as an hour has at 100,000 a second, recorded as fast as they can be. That takes 2.9 GB of
// disk as a trace. A campaign of less than the full size has its share of them.
#include <algorithm>
#include <barrier>
#include <fstream>
#include <iostream>
#include <iterator>
#include <sstream>

#include "support/progress.h"
#include "support/scenario.h"
#include "system/campaign/judge.h"
#include "system/campaign/stretch.h"
#include "system/campaign/writers.h"

using namespace test;

namespace {

constexpr int64_t kEventsInAnHour = int64_t{3600} * 100'000;
constexpr int64_t kFullSize = 1000;
constexpr size_t kThreads = 4;

int64_t resident_kibibytes() {
  std::ifstream totals("/proc/self/smaps_rollup");  // exact, unlike the figure in `status`
  std::string word;
  while (totals >> word && word != "Rss:") {
  }
  int64_t size = 0;
  if (!(totals >> size)) std::abort();
  return size;
}

}  // namespace

// STEPS of each thread. Prints the memory in use after each tenth of them.
TRACED_PROGRAM(write_for_long) {
  auto& ledger = map_progress<Ledger>();
  const int64_t steps = std::stoll(arguments.at(0));
  std::vector<int64_t> sizes;
  sizes.reserve(10);
  std::barrier tenth(kThreads, [&]() noexcept { sizes.push_back(resident_kibibytes()); });
  {
    std::vector<std::jthread> threads;
    threads.reserve(kThreads);
    for (size_t number = 0; number < kThreads; ++number) {
      threads.emplace_back([&, writer = Writer(ledger, number, kPlain)] {
        for (int part = 0; part < 10; ++part) {
          writer.steps(steps / 10);
          tenth.arrive_and_wait();
        }
      });
    }
  }
  std::cout << words(sizes);
}

TEST_CASE("campaign: hour") {
  play("hour", 3, [](Round& round) {
    const std::array<std::string, 3> names{"trace", "bounded", "profile"};
    const std::array<std::string, 3> settings{"", "EXTRAE_MAX_SIZE=2M ", "EXTRAE_MODE=profile "};
    const size_t mode = (round.number() - 1) % names.size();
    // The least lets every buffer reach its size in the first tenth.
    const int64_t events = kEventsInAnHour * std::clamp<int64_t>(campaign_size(), 10, kFullSize) / kFullSize;
    std::istringstream sizes(
        round
            .run(settings[mode] + "EXTRAE_ON=1 scenario write_for_long" + words({events / int64_t{kThreads}}))
            .out);
    const std::vector<int64_t> kibibytes{std::istream_iterator<int64_t>(sizes), {}};
    const int64_t growth = std::ranges::max(kibibytes) - kibibytes.at(0);
    // A slab of slots, if a thread found the lock taken when it first wanted a large one.
    demand(growth <= 1024, "the memory in KiB grew:" + words(kibibytes));
    round.count("KiB of growth as " + names[mode], growth);
    const int64_t on_disk = std::stoll(round.run("du -sk set-0").out);
    demand(on_disk <= 2048 + (mode == 0 ? events * 81 / 10 / 1024 : 0), "KiB on disk:" + words({on_disk}));
    judge_totals(round, mode == 1 ? Promise::kNewest : Promise::kExact);
    if (mode == 1) demand_bound_of(round, 2 << 20);
  });
}
