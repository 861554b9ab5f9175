// Takes snapshots, or with an argument outlives its bound. It prints what the calls return.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <extrae/extrae.hpp>
#include <string>
#include <thread>
#include <tracy/Tracy.hpp>

namespace {

using namespace std::chrono_literals;

void print(bool result) {
  std::printf("%d", static_cast<int>(result));
  static_cast<void>(std::fflush(stdout));
}

void take_snapshots() {
  print(extrae::snapshot("off.pftrace"));
  const extrae::Session session;
  EXTRAE_SCOPE("open", "id", 7);
  extrae::mark("one");
  std::this_thread::sleep_for(2ms);
  print(extrae::snapshot("none.pftrace", -1s));
  extrae::pause();
  print(extrae::snapshot(std::string("paused.pftrace"), std::chrono::hours::max()));
  extrae::resume();

  std::array<std::thread, 3> threads;
  for (size_t index = 0; index < threads.size(); ++index)
    threads[index] =
        std::thread([index] { print(extrae::snapshot(std::to_string(index) + ".pftrace", 1.5h)); });
  for (std::thread& thread : threads) thread.join();

  if (fork() == 0) {
    extrae::mark("child");
    print(chdir("elsewhere") == 0 && extrae::snapshot("-%p-%%p.pftrace"));
    _exit(0);
  }
  wait(nullptr);
  errno = EDOM;
  print(extrae::snapshot("wrong.extension"));
  print(errno == EDOM && wait(nullptr) < 0);
}

void outlive_the_bound() {
  const std::string padding(200, 'x');
  // So that later names have no lasting place.
  for (int index = 0; index < 3000; ++index) extrae::Track(std::to_string(index) + padding);
  const extrae::Track device("device");
  device.mark("first", std::chrono::steady_clock::now());
  TracyFiberEnter("fiber");
  TracyMessageL("entered");
  for (int index = 0; index < 60000; ++index) {
    EXTRAE_SCOPE("filler", "id", index, "padding", padding);
  }
  TracyMessageL("still there");
  TracyFiberLeave;
  device.mark("last", std::chrono::steady_clock::now());
}

}  // namespace

int main(int count, char** /*arguments*/) { count > 1 ? outlive_the_bound() : take_snapshots(); }
