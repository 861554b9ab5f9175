// Merges at the end of processes: many in one directory, and cut short by signals.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <numeric>

#include "support/merges.h"
#include "support/progress.h"
#include "support/scenario.h"
#include "system/campaign/judge.h"
#include "system/campaign/writers.h"

using namespace test;

// JOB TASK TASKS EVENTS. It ends only when every task of its job has begun.
TRACED_PROGRAM(task_of_a_job) {
  const int task = std::stoi(arguments.at(1));
  claim_task(task);
  const uint32_t type = kFirstStepType + std::stoi(arguments[0]);
  emit_range(type, 1, std::stoll(arguments.at(3)));
  const auto marker = [&](int of_task) { return "began/" + arguments[0] + "." + std::to_string(of_task); };
  close(creat(marker(task).c_str(), 0666));
  for (int other = 0; other < std::stoi(arguments.at(2)); ++other) {
    while (access(marker(other).c_str(), F_OK) != 0) usleep(500);
  }
}

TEST_CASE("campaign: concurrent-jobs") {
  play("concurrent-jobs", campaign_size() / 10, [](Round& round) {
    const int64_t jobs = round.between(2, 8);
    const int64_t reruns = round.between(1, 3);
    const int64_t events = round.of_any_magnitude(1, 20'000);
    std::vector<int64_t> tasks(jobs);
    std::string script = "mkdir began\n";
    for (int64_t job = 0; job < jobs; ++job) {
      tasks[job] = round.between(1, 3);
      const std::string name = std::to_string(job);
      script += "for rerun in $(seq " + std::to_string(reruns) + "); do rm -f began/" + name + ".*\n";
      for (int64_t task = 0; task < tasks[job]; ++task) {
        script += "EXTRAE_OUTPUT=" + name + ".prv scenario task_of_a_job" +
                  words({job, task, tasks[job], events}) + " &\n";
      }
      script += "wait; done &\n";
    }
    const Result result = round.run(script + "wait; ls set-0 | grep -c .");
    demand(result.err.empty(), "a job said: " + result.err);
    const int64_t processes = std::accumulate(tasks.begin(), tasks.end(), int64_t{0});
    demand(std::stoll(result.out) == processes, "raw files of earlier runs are left: " + result.out);

    Values steps(events);
    std::iota(steps.begin(), steps.end(), 1);
    for (int64_t job = 0; job < jobs; ++job) {
      const PrvFile trace = round.sandbox().load(std::to_string(job) + ".prv");
      demand(std::ssize(trace.threads_of_tasks) == tasks[job], "a trace has the wrong number of tasks");
      for (int64_t task = 0; task < tasks[job]; ++task)
        demand(values_of(trace, kFirstStepType + job, task) == steps, "a task lacks its own events");
      round.count("events", tasks[job] * events);
    }
    round.count("processes", processes * reruns);
  });
}

// SHAPES STEPS SIGNAL MICROSECONDS [thread]. The signal comes that long after main has returned.
TRACED_PROGRAM(signal_at_exit) {
  start_writers(map_progress<Ledger>(), arguments.at(0), std::stoll(arguments.at(1)));
  if (arguments.size() > 4) std::thread(pause).detach();
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = std::stoi(arguments.at(2));
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  timer_t timer{};
  const itimerspec delay{{}, {0, std::stol(arguments.at(3)) * 1000}};
  if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 || timer_settime(timer, 0, &delay, nullptr) != 0)
    std::abort();
}

TEST_CASE("campaign: signals-at-exit") {
  play("signals-at-exit", campaign_size() / 4, [](Round& round) {
    const std::string settings = round.buffer_settings();
    const std::string shapes = round.shapes("enrlft");
    const int signal = std::array{SIGTERM, SIGINT, SIGHUP, SIGKILL}.at(round.between(0, 3));
    const std::string numbers =
        words({round.of_any_magnitude(1, 30'000), signal, round.of_any_magnitude(1, 200'000)});
    const std::string thread = round.one_of({"", " thread"});
    const Result result = round.run(
        "echo earlier >merged.prv; " + settings + "EXTRAE_OUTPUT=merged.prv scenario signal_at_exit " +
        shapes + numbers + thread + "; echo $?; " + kWaitForMerges + "; ls -A | grep partial || true");
    const bool was_signalled = result.out == std::to_string(128 + signal) + "\n";
    demand(was_signalled || result.out == "0\n", "the status or the leftovers are: " + result.out);
    const bool has_trace = round.sandbox().has("merged.prv");
    demand(was_signalled || has_trace, "it ended by itself and wrote no trace");
    if (was_signalled) round.count(has_trace ? "signalled after the merge" : "signalled before its end");
    judge_trace(round, was_signalled ? Promise::kKilled : Promise::kExact);
  });
}
