#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>

#include "extrae/tracer.h"
#include "shared/config/configured.h"
#include "support/scenario.h"

using namespace test;

namespace {

constexpr int64_t kDisabled = 14;

void set_control_file(bool is_there) {
  if (is_there) {
    const std::ofstream file("go");
  } else {
    unlink("go");
  }
}

// Only by making calls, as a program that knows nothing of the file would.
void switch_and_wait(bool is_there) {
  static const extrae_region_t region = Extrae_define_region("probe", nullptr, 0);
  set_control_file(is_there);
  for (bool is_recorded = !is_there; is_recorded != is_there; usleep(100)) {
    is_recorded = Extrae_enter(region) != 0;
    if (is_recorded) Extrae_leave(region);
  }
}

}  // namespace

TRACED_PROGRAM(follow_control_file) {
  Extrae_event(1000, 1);
  switch_and_wait(true);
  Extrae_event(1000, 2);
  switch_and_wait(false);
  Extrae_event(1000, 3);
  Extrae_restart();
  Extrae_event(1000, 4);
  if (fork() == 0) {
    switch_and_wait(true);
    Extrae_event(1000, 5);
    _exit(0);
  }
  wait(nullptr);
  while (Extrae_is_recording() == 0) usleep(100);
  Extrae_event(1000, 6);
  Extrae_shutdown();
  Extrae_event(1000, 7);
  const std::filesystem::directory_iterator threads("/proc/self/task");
  if (std::distance(begin(threads), end(threads)) != 1) std::abort();
}

TEST_CASE("a process records only while the control file exists, with no thread to watch it") {
  const Sandbox sandbox;
  write_xml(sandbox,
            "<trace-control enabled='yes'><file enabled='yes' frequency='1m'>go</file></trace-control>");
  CHECK(sandbox.succeed("EXTRAE_CONFIG_FILE=extrae.xml scenario follow_control_file").err == "");
  const PrvFile trace = sandbox.merge();
  CHECK(values_of(trace, 1000, 0) == Values{2, 6});
  CHECK(values_of(trace, 1000, 1) == Values{5});
  const Values states = states_of(trace, 0);
  CHECK(states.front() == kDisabled);
  CHECK(std::ranges::count(states, kDisabled) >= 3);
  for (const PrvFile::Event& event : events_of(trace, 1000)) {
    CHECK(std::ranges::none_of(trace.states, [&](const PrvFile::State& state) {
      return state.row == event.row && state.state == kDisabled && state.begin < event.time &&
             event.time < state.end;
    }));
  }
}

TEST_CASE("a control file that is there from the start, or never, decides the whole run") {
  const Sandbox sandbox;
  sandbox.succeed("EXTRAE_ON=1 EXTRAE_CONTROL_FILE=go scenario configured");
  CHECK(!sandbox.has("set-0"));
  sandbox.succeed("touch go; EXTRAE_ON=1 EXTRAE_CONTROL_FILE=go scenario configured");
  CHECK(values_of(sandbox.merge(), 1000) == Values{1, 2, 3});
}

TRACED_PROGRAM(terminate_self) {
  emit_range(1000, 1, 3);
  struct sigaction action{};
  sigaction(SIGTERM, nullptr, &action);
  if (action.sa_handler == SIG_DFL) kill(getpid(), SIGTERM);
}

TEST_CASE("finalize-on-signal keeps the events with no handler, and the status stays the signal's") {
  const Sandbox sandbox;
  write_xml(sandbox, "<others enabled='yes'><finalize-on-signal enabled='yes' SIGTERM='yes'/></others>");
  CHECK(sandbox.run("EXTRAE_CONFIG_FILE=extrae.xml scenario terminate_self").status == 128 + SIGTERM);
  CHECK(values_of(sandbox.merge(), 1000) == Values{1, 2, 3});
}

TEST_CASE("children do not inherit the preload if that is asked") {
  const Sandbox sandbox;
  const std::string preloaded = "LD_PRELOAD=$BUILD/lib/libseqtrace.so /usr/bin/env | grep -c ^LD_PRELOAD=";
  CHECK(sandbox.run(preloaded).out == "1\n");
  CHECK(sandbox.run("EXTRAE_UNSET_PRELOAD=1 " + preloaded).out == "0\n");
}
