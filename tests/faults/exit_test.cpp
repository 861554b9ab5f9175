// The merge at exit, in a program whose other threads still run.
#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

// Runs `meanwhile` once the merge waits for its turn, which it gets afterwards. Prints the program's status.
std::string with_merge_held_up(const std::string& meanwhile) {
  return R"(mkdir set-0; exec 9<set-0; flock 9
    EXTRAE_OUTPUT=out.prv scenario exit_beside_a_thread 9<&- & program=$!
    until waiting=$(grep -e "-> FLOCK.*:$(stat -c %i set-0) " /proc/locks); do kill -0 $program; sleep 0.01; done
    read -r _ _ _ _ _ merger _ <<<"$waiting"
    )" + meanwhile +
         R"(; flock -u 9; wait $program || echo "status $?")";
}

}  // namespace

// Its thread uses a static object when the file `go` appears. It leaves a timer running, and text in streams.
TRACED_PROGRAM(exit_beside_a_thread) {
  static std::atomic<bool> is_destroyed = false;
  static const struct Service {
    ~Service() {
      Extrae_event(1000, 2);
      is_destroyed = true;
    }
  } service;
  std::thread([] {
    while (access("go", F_OK) != 0) usleep(1000);
    if (is_destroyed) std::abort();
  }).detach();
  static_cast<void>(std::signal(SIGALRM, [](int) {}));
  static_cast<void>(std::signal(SIGCHLD, SIG_IGN));
  Extrae_event(1000, 1);
  const itimerval often{{0, 20'000}, {0, 20'000}};
  setitimer(ITIMER_REAL, &often, nullptr);
  std::fputs("result, ", stdout);
  std::fputs("log", std::fopen("log", "w"));
  std::exit(7);
}

TEST_CASE("no thread runs on among destroyed statics during the merge at exit") {
  const Sandbox sandbox;
  if (!sandbox.can("cat /proc/locks", "see who waits for a lock")) return;
  if (!sandbox.can("unshare true", "call unshare")) return;
  const Result result = sandbox.succeed(with_merge_held_up("touch go; sleep 0.1"));
  CHECK(result.out + result.err == "result, status 7\n");
  CHECK(sandbox.read("log") == "log");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1, 2});
}

TEST_CASE("a merge at exit that is killed leaves the program's status alone and says how to merge") {
  const Sandbox sandbox;
  if (!sandbox.can("cat /proc/locks", "see who waits for a lock")) return;
  const Result result = sandbox.succeed(with_merge_held_up("kill -9 $merger"));
  CHECK(result.out == "result, status 7\n");
  CHECK_HAS(result.err, "could not write all of out.prv; the raw files are kept for: extrae merge '");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1, 2});
}
