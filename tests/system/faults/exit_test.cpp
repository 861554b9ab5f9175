// The merge at the end of a process changes nothing else about that end.
#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <thread>

#include "support/merges.h"
#include "support/sandbox.h"
#include "support/scenario.h"

using namespace test;

namespace {

// The command's merge waits for the output's lock until `meanwhile` has run, which can use $program and
// $merger. The script prints the program's status.
std::string with_merge_held_up(const std::string& command, const std::string& meanwhile) {
  return R"(mkfifo held; export EXTRAE_OUTPUT=out.prv
    scenario hold_merges <held & holder=$!; exec 9>held
    until [ -e holding ]; do sleep 0.01; done
    )" + command +
         R"( 9>&- & program=$!
    until merger=$(pgrep -f "extrae finish now $PWD/"); do kill -0 $program; sleep 0.01; done
    )" + meanwhile +
         R"(
    exec 9>&-; wait $holder; wait $program || echo "status $?"
    )" + kWaitForMerges;
}

void pause_for_ever() {
  std::thread([] {
    while (true) pause();
  }).detach();
}

}  // namespace

// Locks the output as a merge does, until its input ends. It leaves no raw file.
TRACED_PROGRAM(hold_merges) {
  Extrae_init();
  for (const auto& entry : std::filesystem::directory_iterator("set-0")) {
    struct flock byte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = 1, .l_len = 1, .l_pid = 0};
    if (entry.path().extension() != ".lock") {
      std::filesystem::remove(entry);
    } else if (fcntl(open(entry.path().c_str(), O_RDWR), F_SETLK, &byte) != 0) {
      std::abort();
    }
  }
  std::filesystem::remove("TRACE.mpits");
  close(creat("holding", 0666));
  static_cast<void>(std::getchar());
  _exit(0);
}

// HOW, which is return, exit, exit-in-thread or session. Its thread uses a static object when the file `go`
// appears. It leaves a timer running, and text in streams.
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
    close(creat("gone", 0666));
  }).detach();
  pause_for_ever();
  static_cast<void>(std::signal(SIGALRM, [](int) {}));
  static_cast<void>(std::signal(SIGCHLD, SIG_IGN));
  Extrae_event(1000, 1);
  const extrae_setting_t output{"output", "session.prv"};
  if (arguments.at(0) == "session") Extrae_start(&output, 1);
  const itimerval often{{0, 20'000}, {0, 20'000}};
  setitimer(ITIMER_REAL, &often, nullptr);
  std::fputs("result", stdout);
  std::fputs("log", std::fopen("log", "w"));
  if (arguments[0] == "exit-in-thread") std::thread([] { std::exit(7); }).join();
  if (arguments[0] != "return") std::exit(7);
}

TEST_CASE("no thread runs among destroyed statics during a merge and their destructors' events arrive") {
  for (const std::string how : {"return", "exit", "exit-in-thread", "session"}) {
    CAPTURE(how);
    const Sandbox sandbox;
    const Result result = sandbox.succeed(with_merge_held_up(
        "scenario exit_beside_a_thread " + how,
        R"(until [ $(pgrep -cf "extrae finish now .* $PWD/set-0/\.") = 1 ]; do sleep 0.01; done
           touch go; until [ -e gone ]; do kill -0 $program; sleep 0.01; done; test ! -s log)"));
    CHECK(result.out + result.err == (how == "return" ? "result" : "resultstatus 7\n"));
    CHECK(sandbox.read("log") == "log");
    CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1, 2});
    if (how == "session") CHECK(values_of(sandbox.load("session.prv"), 1000) == Values{1, 2});
  }
}

TEST_CASE("with the static library too the merge comes before the destructors and every exit handler runs") {
  const Sandbox sandbox;
  sandbox.write("main.cpp", R"(
    #include <extrae/extrae.h>
    #include <unistd.h>
    #include <cstdio>
    #include <cstdlib>
    #include <thread>
    struct Witness { ~Witness() { std::puts(access("out.prv", F_OK) == 0 ? "written" : "missing"); } };
    [[gnu::constructor(102)]] void early() { on_exit([](int status, void*) { std::printf("%d\n", status); }, 0); }
    int main(int count, char**) {
      Extrae_event(1000, 1);
      static Witness witness;
      std::thread([] { pause(); }).detach();
      if (count > 1) std::thread([] { std::exit(3); }).join();
      return 3;
    })");
  sandbox.succeed(R"(c++ main.cpp -I"$SOURCE/include" -I"$BUILD/include" "$BUILD/lib/libextrae.a" -pthread)");
  for (const std::string command : {"./a.out", "./a.out from-a-thread"})
    CHECK(sandbox.run("EXTRAE_OUTPUT=out.prv " + command).out == "written\n3\n");
}

// A pool that is a static object: its thread records and ends after main.
TRACED_PROGRAM(exit_with_a_pool) {
  static const extrae_region_t wait = Extrae_define_region("wait", nullptr, 0);
  static std::atomic<bool> is_waiting = false;
  static const std::jthread pool([](const std::stop_token& stop) {
    Extrae_enter(wait);
    is_waiting = true;
    while (!stop.stop_requested()) usleep(200);
    Extrae_event(1000, 2);
    Extrae_leave(wait);
  });
  while (!is_waiting) usleep(200);
}

TEST_CASE("a pool that a destructor joins is in the trace when the process has ended and causes no warning") {
  const Sandbox sandbox;
  CHECK(sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario exit_with_a_pool; cp out.prv seen").err == "");
  CHECK_HAS(sandbox.read("seen"), ":1000:2");
}

TRACED_PROGRAM(record_in_exit_handler) {
  pause_for_ever();
  Extrae_event(1000, 1);
  static_cast<void>(std::atexit([] { Extrae_event(1000, 2); }));
}

TEST_CASE("beside threads that wait for ever an exit handler's events are there when the process has ended") {
  const Sandbox sandbox;
  if (!sandbox.can("cat /proc/self/syscall", "see what a thread waits for")) return;
  sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario record_in_exit_handler; cp out.prv seen");
  CHECK_HAS(sandbox.read("seen"), ":1000:2");
}

// [open]
TRACED_PROGRAM(exit_beside_an_idle_thread) {
  pause_for_ever();
  Extrae_event(1000, 1);
  if (!arguments.empty()) Extrae_enter(Extrae_define_region("serve", nullptr, 0));
}

TEST_CASE("an exit beside idle threads leaves what any other exit does") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed("EXTRAE_OUTPUT=out.prv scenario exit_beside_an_idle_thread open; ls set-0 | grep -c .");
  CHECK(result.out == "1\n");
  CHECK_HAS(result.err, "still open");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
  CHECK(sandbox.trace("exit_beside_an_idle_thread").merger_said.find("warning") == std::string::npos);
}

TEST_CASE("a merge at exit that is killed leaves the program's status alone and says how to merge") {
  const Sandbox sandbox;
  const Result result =
      sandbox.succeed(with_merge_held_up("scenario exit_beside_a_thread exit", "kill -9 $merger"));
  CHECK(result.out == "resultstatus 7\n");
  CHECK_HAS(result.err, "could not write all of out.prv; the raw files are kept for: extrae merge /");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1, 2});
}

// [handler]. It holds a lock, which is not closed on exec.
TRACED_PROGRAM(exit_with_a_lock) {
  flock(creat("lock", 0666), LOCK_EX);
  if (!arguments.empty()) static_cast<void>(std::signal(SIGTERM, [](int) { _exit(9); }));
  Extrae_event(1000, 1);
}

TEST_CASE("a signal during the merge acts at once and ends the merge and keeps the raw files") {
  const std::vector<std::array<std::string, 3>> cases{{"exit_with_a_lock", "TERM", "143"},
                                                      {"exit_with_a_lock", "KILL", "137"},
                                                      {"exit_with_a_lock handler", "TERM", "9"},
                                                      {"exit_beside_an_idle_thread", "TERM", "143"}};
  for (const auto& [program, signal, status] : cases) {
    const Sandbox sandbox;
    const Result result = sandbox.succeed(with_merge_held_up(
        "EXTRAE_KEEP_MPITS=0 scenario " + program,
        "kill -" + signal + R"( $program; wait $program || echo "ended $?"; flock -n lock true
        while pgrep -f "extrae finish now $PWD/" >/dev/null; do sleep 0.01; done)"));
    CHECK(result.out.starts_with("ended " + status + "\n"));
    CHECK(!sandbox.has("out.prv"));
    CHECK(values_of(sandbox.merge(), 1000) == Values{1});
  }
}

TEST_CASE("the merger has none of the program's descriptors") {
  const Sandbox sandbox;
  const Result result = sandbox.succeed(
      with_merge_held_up(
          "scenario exit_with_a_lock <labels >printed 2>said",
          "for each in $merger $(ps -o ppid= $merger); do [ $each = $program ] || ls -l /proc/$each/fd; done")
          .insert(0, "touch labels; "));
  CHECK_HAS(result.out, "/dev/null");
  for (const char* name : {"work/lock", "work/labels", "work/printed", "work/said"})
    CHECK_MESSAGE(result.out.find(name) == std::string::npos, result.out);
}

TEST_CASE("a job does not wait for the merge of another in its directory") {
  const Sandbox sandbox;
  sandbox.succeed(with_merge_held_up("scenario mark 1", "EXTRAE_OUTPUT=other.prv scenario mark 2"));
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
  CHECK(values_of(sandbox.load("other.prv"), 1000) == Values{2});
}

TRACED_PROGRAM(reuse_standard_error) {
  close(STDERR_FILENO);
  if (creat("data", 0666) != STDERR_FILENO) std::abort();
  Extrae_init();
  Extrae_enter(Extrae_define_region("serve", nullptr, 0));
}

TEST_CASE("no message goes into a file that took descriptor 2") {
  const Sandbox sandbox;
  for (const std::string settings : {"", "EXTRAE_OUTPUT=out.prv", "EXTRAE_OUTPUT=data/out.prv"}) {
    sandbox.succeed(settings + " scenario reuse_standard_error");
    CHECK(sandbox.read("data") == "");
  }
}

TEST_CASE("the command that a failed merge suggests works whatever the directory's name") {
  const Sandbox sandbox;
  sandbox.succeed(R"(touch file; EXTRAE_DIR="Ana's \$runs" EXTRAE_OUTPUT=file/out.prv scenario mark 1 2>said
                     sed -n 's/.*kept for: \(.*\)OUTPUT/\1out.prv/p' said | bash)");
  CHECK(values_of(sandbox.load("out.prv"), 1000) == Values{1});
}
