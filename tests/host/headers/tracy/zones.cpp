// A program as it would be written for Tracy.
#include <atomic>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <string>
#include <thread>
#include <tracy/Tracy.hpp>

namespace {

struct World {
  void update(int number) {
    ZoneScoped;
    ZoneValue(static_cast<uint64_t>(number));
    ZoneText("first text", 5);
    {
      ZoneScopedNC("physics", tracy::Color::SteelBlue3);
      ZoneValue(UINT64_MAX);
      ZoneNameF("body %d", number);
    }
    ZoneTextF("%s", "second");
    ZoneNamedN(unwanted, "inactive", number < 0);
    ZoneTextV(unwanted, "lost", 4);
    const std::lock_guard<LockableBase(std::mutex)> unopposed(lock);
  }

  TracyLockableN(std::mutex, lock, "the world");
};

void hold(World& world, std::atomic<int>& phase) {
  tracy::SetThreadName("Holder");
  const std::lock_guard<LockableBase(std::mutex)> held(world.lock);
  LockMark(world.lock);
  TracyPlot("Bodies", 7);
  phase = 1;
  while (phase != 2) std::this_thread::yield();
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
}

}  // namespace

int main() {
  World world;
  TracyPlotConfig("Bodies", tracy::PlotFormatType::Number, false, true, tracy::Color::Gray50);
  for (int number = 1; number <= 2; ++number) {
    FrameMark;
    world.update(number);
    TracyPlot("Bodies", number);
    TracyPlot("Energy", 0.5F);
  }
  FrameMarkEnd("Frame");

  const std::string name = "made " + std::to_string(1);
  {
    ZoneTransientN(zone, name.c_str(), true);
    TracyMessage(name.data(), 4);
    TracyMessageLC("literal", 0xFF0000);
    TracyAlloc(&world, sizeof world);
    TracyFree(&world);
  }

  TracyFiberEnter("job");
  {
    ZoneScopedN("on a fiber");
    TracyFiberLeave;
  }

  std::atomic<int> phase{0};
  std::thread holder(hold, std::ref(world), std::ref(phase));
  while (phase != 1) std::this_thread::yield();
  phase = 2;
  world.lock.lock();
  world.lock.unlock();
  holder.join();
  std::printf("%d", static_cast<int>(TracyIsConnected));
}
