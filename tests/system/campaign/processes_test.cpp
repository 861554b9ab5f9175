// What a host may do while its threads record: fork, exec, end the run, take signals, and unload us.
#include <pthread.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <semaphore>

#include "support/merges.h"
#include "support/progress.h"
#include "support/sanitizers.h"
#include "support/scenario.h"
#include "system/campaign/judge.h"
#include "system/campaign/writers.h"

using namespace test;

namespace {

// After those of any start_writers.
constexpr size_t kFirstSpareWriter = 8;

// `how` is a letter: the child of a (f)ork or bare (c)lone records; records and then (e)xecs a program that
// goes on; is (i)dle; or is (s)pawned.
void start_child(Ledger& ledger, size_t number, char how, int64_t steps) {
  const Writer writer(ledger, number, kPlain);
  const std::string number_text = std::to_string(number);
  const std::string steps_text = std::to_string(steps);
  const std::array<const char*, 6> program{"/proc/self/exe",    "--scenario",       "write_alone",
                                           number_text.c_str(), steps_text.c_str(), nullptr};
  auto* const* words = const_cast<char* const*>(program.data());
  if (how == 's') {
    pid_t child = 0;
    if (posix_spawn(&child, words[0], nullptr, nullptr, words, environ) != 0) std::abort();
    return;
  }
  if ((how == 'c' && kCanCloneBare ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork()) != 0) return;
  if (how != 'i') writer.steps(steps);
  if (how == 'e') {
    execv(words[0], words);
    std::abort();
  }
  Extrae_fini();
  _exit(0);
}

void note_steps_so_far(Ledger& ledger) {
  for (Account& account : ledger) account.steps_before_end = account.steps.load(std::memory_order_acquire);
}

// Never destroyed: the writers outlive main.
void leave_running(std::vector<std::jthread> threads) {
  for (std::jthread& thread : threads) thread.detach();
}

void demand_silence(const Result& result) {
  demand(result.out.empty() && result.err.empty(), "the program said: " + result.out + result.err);
}

}  // namespace

// NUMBER STEPS
TRACED_PROGRAM(write_alone) {
  Writer(map_progress<Ledger>(), std::stoul(arguments.at(0)), kPlain).steps(std::stoll(arguments.at(1)));
}

// SHAPES CHILDREN STEPS_BETWEEN STEPS_OF_A_CHILD
TRACED_PROGRAM(start_children_under_load) {
  auto& ledger = map_progress<Ledger>();
  const std::string& children = arguments.at(1);
  const int64_t between = std::stoll(arguments.at(2));
  std::vector<Fault> faults;
  faults.reserve(children.size());
  for (size_t index = 0; index < children.size(); ++index) {
    faults.push_back({between * std::ssize(faults), [&, index] {
                        start_child(ledger, kFirstSpareWriter + index, children[index],
                                    std::stoll(arguments.at(3)));
                      }});
  }
  Extrae_init();
  start_writers(ledger, arguments[0], between * std::ssize(faults), faults);
  for (int status = 0; wait(&status) > 0;) {
    if (status != 0) std::abort();
  }
}

TEST_CASE("campaign: fork-exec") {
  play("fork-exec", campaign_size() / 4, [](Round& round) {
    const bool is_profile = round.number() % 4 == 0;
    const std::string settings = is_profile ? "EXTRAE_MODE=profile " : round.buffer_settings();
    const std::string shapes = round.shapes(is_profile ? "enrft" : "enrlft");
    std::string children = round.shapes("fceis");
    children += round.shapes("fceis");
    const std::string lengths = words({round.between(1, 5000), round.of_any_magnitude(1, 20'000)});
    demand_silence(round.run(settings + "EXTRAE_ON=1 scenario start_children_under_load " + shapes + " " +
                             children + lengths));
    round.count("children", std::ssize(children));
    (is_profile ? judge_totals : judge_trace)(round, Promise::kExact);
  });
}

// SHAPES STEP HOW, which is fini, exit, or two-finis for two threads at once.
TRACED_PROGRAM(end_under_load) {
  auto& ledger = map_progress<Ledger>();
  static std::binary_semaphore is_due(0);
  Extrae_init();
  leave_running(start_writers(ledger, arguments.at(0), kForEver,
                              {{std::stoll(arguments.at(1)), [] { is_due.release(); }}}));
  is_due.acquire();
  note_steps_so_far(ledger);
  if (arguments.at(2) == "exit") return;
  const std::jthread second([&] {
    if (arguments[2] == "two-finis") Extrae_fini();
  });
  Extrae_fini();
  usleep(1000);
}

TEST_CASE("campaign: fini-race") {
  play("fini-race", campaign_size() / 2, [](Round& round) {
    const bool is_profile = round.number() % 4 == 0;
    const bool has_output = round.number() % 4 == 1;
    const std::string settings = is_profile ? "EXTRAE_MODE=profile " : round.buffer_settings();
    const std::string shapes = round.shapes(is_profile ? "enrft" : "enrlft");
    const std::string step = words({round.of_any_magnitude(1, 60'000)});
    const std::string how = round.one_of({"fini", "two-finis", "exit"});
    round.run(settings + (has_output ? "EXTRAE_OUTPUT=merged.prv" : "EXTRAE_ON=1") +
              " scenario end_under_load " + shapes + step + " " + how +
              (has_output ? std::string(" && ls merged.prv && ") + kWaitForMerges : ""));
    round.count("by " + how);
    (is_profile ? judge_totals : judge_trace)(round, Promise::kCutOff);
  });
}

// SHAPES STEPS MICROSECONDS. Each signal is a step of a spare writer, unless another thread has that one.
TRACED_PROGRAM(write_under_signals) {
  auto& ledger = map_progress<Ledger>();
  static const Writer in_handler(ledger, kFirstSpareWriter, kPlain);
  static std::atomic_flag is_taken;
  static_cast<void>(std::signal(SIGALRM, [](int) {
    if (is_taken.test_and_set(std::memory_order_acquire)) return;
    in_handler.step();
    is_taken.clear(std::memory_order_release);
  }));
  {
    const auto threads = start_writers(ledger, arguments.at(0), std::stoll(arguments.at(1)),
                                       {{0, [&] {
                                           const timeval period{0, std::stol(arguments.at(2))};
                                           const itimerval often{period, period};
                                           setitimer(ITIMER_REAL, &often, nullptr);
                                         }}});
    // Or the kernel would give them all to this thread.
    sigset_t alarm;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &alarm, nullptr);
  }
}

TEST_CASE("campaign: signal-handlers") {
  play("signal-handlers", campaign_size() / 4, [](Round& round) {
    const std::string settings = round.buffer_settings();
    const std::string shapes = round.shapes("enrlft");
    const std::string numbers = words({round.between(10'000, 40'000), round.between(40, 200)});
    demand_silence(round.run(settings + "EXTRAE_ON=1 scenario write_under_signals " + shapes + numbers));
    round.count("signals", map_progress<Ledger>(round.sandbox().directory())[kFirstSpareWriter].steps);
    judge_trace(round, Promise::kKeptOrCounted);
  });
}

namespace {

struct StepsAtTheEnd {
  Writer writer;
  int64_t count;
  ~StepsAtTheEnd() { writer.steps(count); }
};

// In each of the C library's passes over the keys, and so both before and after the runtime's destructor.
void step_in_key_destructors(const Writer& writer, int64_t count, int64_t passes) {
  struct Late {
    Writer writer;
    int64_t count;
    int64_t passes;
    pthread_key_t key;
  };
  auto* late = new Late{writer, count, passes, {}};
  pthread_key_create(&late->key, [](void* data) {
    auto* own = static_cast<Late*>(data);
    own->writer.steps(own->count);
    if (--own->passes > 0) {
      pthread_setspecific(own->key, own);
    } else {
      delete own;
    }
  });
  pthread_setspecific(late->key, late);
}

}  // namespace

// SHAPES THREADS STEPS PASSES, where the shapes are of writers that are still busy at exit.
TRACED_PROGRAM(write_in_destructors) {
  auto& ledger = map_progress<Ledger>();
  const int64_t steps = std::stoll(arguments.at(2));
  // Made first, so destroyed last.
  static const struct Witness {
    Ledger& ledger;
    ~Witness() { note_steps_so_far(ledger); }
  } witness{ledger};
  static const StepsAtTheEnd at_exit{{ledger, kFirstSpareWriter, kRegion}, steps};
  // A pool that is a static object: its thread ends after main.
  static const std::jthread pool([&ledger, steps](const std::stop_token& stop) {
    const StepsAtTheEnd last{{ledger, kFirstSpareWriter + 1, kPair}, steps};
    while (!stop.stop_requested()) usleep(200);
  });

  leave_running(start_writers(ledger, arguments[0], kForEver));
  std::vector<std::jthread> threads(std::stoul(arguments.at(1)));
  for (size_t index = 0; index < threads.size(); ++index) {
    threads[index] = std::jthread([&, index] {
      const Writer writer(ledger, kFirstSpareWriter + 2 + index, index % 2 == 0 ? kPlain : kRegion);
      if (index % 3 != 0) writer.steps(steps);  // the others record nothing before their destructors
      thread_local const StepsAtTheEnd local{writer, steps};
      step_in_key_destructors(writer, steps, std::stoll(arguments.at(3)));
    });
  }
}

TEST_CASE("campaign: destructors") {
  play("destructors", campaign_size() / 4, [](Round& round) {
    const bool is_profile = round.number() % 4 == 0;
    const bool has_output = round.number() % 4 == 1;
    const std::string settings = is_profile ? "EXTRAE_MODE=profile " : round.buffer_settings();
    const std::string shapes = round.shapes("enrf");
    // ThreadSanitizer ends the thread in the last pass, and the runtime's destructor needs the one after an
    // event.
    const int64_t most_passes = PTHREAD_DESTRUCTOR_ITERATIONS - (kHasThreadSanitizer ? 2 : 0);
    const std::string numbers =
        words({round.between(1, 8), round.of_any_magnitude(1, 5000), round.between(1, most_passes)});
    round.run(settings + (has_output ? "EXTRAE_OUTPUT=merged.prv" : "EXTRAE_ON=1") +
              " scenario write_in_destructors " + shapes + numbers +
              (has_output ? std::string(" && ls merged.prv && ") + kWaitForMerges : ""));
    (is_profile ? judge_totals : judge_trace)(round, Promise::kCutOff);
  });
}

TEST_CASE("campaign: dlclose") {
  play("dlclose", campaign_size() / 4, [](Round& round) {
    const bool is_static = round.number() % 2 == 0;
    const std::string library =
        is_static ? R"("$BUILD/tests/libstatic_plugin.so")" : R"("$BUILD/lib/libextrae.so")";
    const int64_t loads = round.between(1, 6);
    const std::string settings = round.buffer_settings();
    const std::string numbers = words({loads, round.between(1, 5), round.of_any_magnitude(1, 20'000)});
    demand_silence(round.run(settings + R"(EXTRAE_ON=1 EXTRAE_RUN_ID=one "$BUILD/tests/unloading_host" )" +
                             library + (is_static ? " idle" : " busy") + numbers));
    round.count(is_static ? "unloads of the static library beside idle threads"
                          : "of the shared library under busy threads",
                loads);
    judge_trace(round, Promise::kExact);
  });
}
