// SIGKILL at a random moment, in C and in the JVM.
#include <unistd.h>

#include <csignal>
#include <ctime>
#include <iostream>
#include <sstream>

#include "support/progress.h"
#include "support/scenario.h"
#include "system/campaign/judge.h"
#include "system/campaign/stretch.h"
#include "system/campaign/writers.h"

using namespace test;

namespace {

// A timer's interrupt lands on any instruction, where a thread that calls kill needs a free processor.
void die_in(int64_t nanoseconds) {
  sigevent death{};
  death.sigev_notify = SIGEV_SIGNAL;
  death.sigev_signo = SIGKILL;
  timer_t timer{};
  const itimerspec once{{0, 0}, {0, nanoseconds}};
  if (timer_create(CLOCK_MONOTONIC, &death, &timer) != 0 || timer_settime(timer, 0, &once, nullptr) != 0)
    std::abort();
}

struct Mode {
  std::string variables;
  std::string shapes;
  void (*judge)(Round&, Promise);
  Promise promise;
  std::function<void(Round&)> judge_size = [](Round&) {};
};

Mode choose_mode(Round& round, const std::string& all_shapes, const std::string& profile_shapes) {
  switch (round.number() % 5) {
    case 3:
      round.count("in profile mode");
      return {"EXTRAE_MODE=profile ", round.shapes(profile_shapes), judge_totals, Promise::kKilled};
    case 2: {
      round.count("with a bound");
      const int64_t size = round.between(1 << 20, 3 << 19);
      return {round.buffer_settings() + "EXTRAE_MAX_SIZE=" + std::to_string(size) + " ",
              round.shapes(all_shapes), judge_trace, Promise::kNewest,
              [size](Round& played) { demand_bound_of(played, size); }};
    }
    case 4: {
      round.count("with a circular buffer");
      const int64_t size = round.of_any_magnitude(16'000, 300'000);
      return {"EXTRAE_CIRCULAR_BUFFER=1 EXTRAE_BUFFER_BYTES=" + std::to_string(size) + " ",
              round.shapes(all_shapes), judge_trace, Promise::kNewest,
              [size](Round& played) { demand_stretch_of(played, size); }};
    }
    default: return {round.buffer_settings(), round.shapes(all_shapes), judge_trace, Promise::kKilled};
  }
}

// A bounded recording should mostly have dropped something.
int64_t least_step(const Mode& mode) { return mode.promise == Promise::kNewest ? 15'000 : 1000; }

// The JDKs of tests/java/jvms.py, by release.
std::map<int, std::string> installed_javas() {
  std::istringstream lines(Sandbox()
                               .run(R"sh(IFS=:
    for home in "$(dirname "$(readlink -f "$(command -v java)")")/.." /usr/lib/jvm/* "$BUILD"/jdks/* $TEST_JDKS; do
      [ -x "$home/bin/java" ] || continue
      release=$("$home/bin/java" -version 2>&1 | sed -nE 's/.*version "(1\.)?([0-9]+).*/\2/p')
      [ -z "$release" ] || echo "$release $home/bin/java"
    done)sh")
                               .out);
  std::map<int, std::string> javas;
  int release = 0;
  for (std::string path; lines >> release >> std::ws && std::getline(lines, path);) javas[release] = path;
  return javas;
}

}  // namespace

// SHAPES STEP NANOSECONDS, where step 0 is the start of the program.
TRACED_PROGRAM(write_until_killed) {
  const int64_t step = std::stoll(arguments.at(1));
  const int64_t delay = std::stoll(arguments.at(2));
  auto& ledger = map_progress<Ledger>();
  if (step == 0) die_in(delay);
  const auto threads = start_writers(ledger, arguments[0], kForEver, {{step, [=] { die_in(delay); }}});
}

TEST_CASE("campaign: kill-c") {
  play("kill-c", campaign_size(), [](Round& round) {
    const Mode mode = choose_mode(round, "enrlft", "enrft");
    const bool is_early = round.one_in(10);
    const int64_t step = is_early ? 0 : round.of_any_magnitude(least_step(mode), 80'000);
    const int64_t delay = round.between(1, is_early ? 2'000'000 : 300'000);
    round.run(
        mode.variables + "EXTRAE_ON=1 scenario write_until_killed " + mode.shapes + words({step, delay}),
        128 + SIGKILL);
    mode.judge(round, mode.promise);
    mode.judge_size(round);
  });
}

TEST_CASE("campaign: kill-jvm") {
  if (!Sandbox().can(R"(ls "$BUILD/tests/scenarios.jar")", "kill a JVM, since Java is not built")) return;
  const std::map<int, std::string> javas = installed_javas();
  REQUIRE(!javas.empty());
  play("kill-jvm", campaign_size(), [&](Round& round) {
    const Mode mode = choose_mode(round, "enrl", "enr");
    // The newest also has virtual threads, so it gets more turns.
    const int64_t any = round.between(0, std::ssize(javas) - 1);
    const auto& [release, java] = round.one_in(3) ? *javas.rbegin() : *std::next(javas.begin(), any);
    const std::string way = release >= 21 ? round.one_of({"jni", "virtual"}) : "jni";
    round.count("on JDK " + std::to_string(release));
    if (way == "virtual") round.count("on virtual threads");
    const std::string options = std::string(release >= 21 ? " --enable-native-access=ALL-UNNAMED" : "") +
                                (round.one_in(4) ? "" : " -XX:TieredStopAtLevel=1") + " -XX:-UsePerfData";
    round.run("mkfifo due; " + mode.variables + "EXTRAE_ON=1 '" + java + "'" + options +
                  R"( -cp "$BUILD/lib/javatrace.jar:$BUILD/tests/scenarios.jar" Writers )" + way + " " +
                  mode.shapes + words({round.of_any_magnitude(least_step(mode), 60'000)}) +
                  " >due & read -t 200 <due && kill -9 $! || kill $!; wait $!",
              128 + SIGKILL);
    mode.judge(round, mode.promise);
    mode.judge_size(round);
  });
  if (javas.rbegin()->first < 21) std::cout << "SKIPPED: kills on virtual threads need JDK 21 or later\n";
}
