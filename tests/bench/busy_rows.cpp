// Records 20 M events with real, and so irregular, times. Each step has nested regions and two counters, and
// every other one hands an arrow to whichever row comes next. With FIBERS, the steps take turns on so many
// rows. usage: busy_rows [FIBERS]
#include <extrae/tracer.h>

#include <array>
#include <atomic>
#include <random>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr uint64_t kThreads = 8;
constexpr uint64_t kStepsOfThread = 250'000;

extrae_region_t region(const char* name) { return Extrae_define_region(name, __FILE__, __LINE__); }

void work(uint64_t thread, uint64_t fibers, std::atomic<extrae_flow_t>& flow) {
  const extrae_region_t whole = region("step");
  const std::array parts{region("parse"), region("plan"), region("solve"), region("check"), region("store")};
  const extrae_type_t queue = Extrae_define_counter("Queue", "items");
  const extrae_type_t load = Extrae_define_counter("Load", "%");
  std::minstd_rand random(thread + 1);
  for (uint64_t step = 0; step < kStepsOfThread; ++step) {
    const extrae_track_t track = fibers == 0 ? 0 : EXTRAE_FIBER_TRACK((step * kThreads + thread) % fibers);
    const extrae_place_t row{track, 0, EXTRAE_CLOCK_NOW};
    Extrae_enter_at(&row, whole);
    for (int count = 0; count < 3; ++count) {
      const extrae_region_t part = parts[random() % parts.size()];
      Extrae_enter_at(&row, part);
      Extrae_leave_at(&row, part);
    }
    Extrae_event_at(&row, queue, step / 1000 % 100 + random() % 20);
    Extrae_real_event_at(&row, load, static_cast<double>(random() % 10'000) / 100);
    Extrae_leave_at(&row, whole);
    if (step % 2 == 0) Extrae_end_flow_at(&row, flow.exchange(Extrae_begin_flow_at(&row)));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const uint64_t fibers = argc > 1 ? std::stoul(argv[1]) : 0;
  const int session = Extrae_start(nullptr, 0);
  std::atomic<extrae_flow_t> flow = 0;
  std::vector<std::jthread> threads;
  threads.reserve(kThreads);
  for (uint64_t thread = 0; thread < kThreads; ++thread)
    threads.emplace_back(work, thread, fibers, std::ref(flow));
  threads.clear();
  Extrae_stop(session);
}
