// Disk and memory as a run grows longer or wider, and the cost of merging it and of its summary. Run it in an
// empty directory, with the path of the extrae command.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <vector>

#include "counter_read.h"
#include "extrae/extrae.hpp"

namespace {

namespace fs = std::filesystem;

struct Usage {
  double nanoseconds;
  double peak_megabytes;
  double counter_reads = 0;
};

template <typename Work>
Usage in_a_child(Work work) {
  static_cast<void>(std::fflush(stdout));
  const uint64_t began = extrae::platform::monotonic_ns();
  if (fork() == 0) {
    work();
    _exit(0);
  }
  int status = 0;
  rusage usage{};
  if (wait3(&status, 0, &usage) < 0 || status != 0) std::abort();
  return {static_cast<double>(extrae::platform::monotonic_ns() - began),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

// Two threads at once, so that the merger has to interleave them. One type of the four is shown as slices.
void record(uint64_t events) {
  const auto half = [events] {
    for (uint64_t count = 0; count < events / 2; ++count) Extrae_event(1000 + (count & 3), count / 4 % 100);
  };
  const extrae_type_t phase = 1000;
  const unsigned one = 1;
  const extrae_value_t value = 1;
  const char* label = "First";
  Extrae_init();
  Extrae_define_event_type(&phase, "Phase", &one, &value, &label);
  std::thread other(half);
  half();
  other.join();
  Extrae_fini();
}

// The report's hardest case: every event is an end of a region, and they nest.
void record_regions(uint64_t events) {
  const auto half = [events] {
    for (uint64_t count = 0; count < events / 12; ++count) {
      EXTRAE_SCOPE("step");
      {
        EXTRAE_SCOPE("read");
      }
      {
        EXTRAE_SCOPE("solve");
      }
    }
  };
  Extrae_init();
  std::thread other(half);
  half();
  other.join();
  Extrae_fini();
}

void start_threads() {
  for (int thread = 0; thread < 100'000; ++thread) std::thread(Extrae_event, 1000, thread).join();
}

void switch_virtual_threads() {
  for (unsigned id = 1; id <= 100'000; ++id) {
    Extrae_resume_virtual_thread(id);
    Extrae_event(1000, 1);
    Extrae_event(1000, 0);
    Extrae_suspend_virtual_thread();
  }
}

void fork_processes() {
  for (int process = 0; process < 10'000; ++process) {
    in_a_child([] {
      for (int count = 0; count < 100; ++count) Extrae_event(1000, count);
      Extrae_fini();
    });
  }
}

void send_then_receive() {
  for (const auto kind : {EXTRAE_USER_SEND, EXTRAE_USER_RECV}) {
    for (long long id = 0; id < 1'000'000; ++id) {
      extrae_user_communication_t end{kind, 0, 8, EXTRAE_COMM_PARTNER_MYSELF, id};
      const extrae_combined_events_t events{0, 0, EXTRAE_USER_FUNCTION_NONE, 0, nullptr, nullptr, 1, &end};
      Extrae_emit_CombinedEvents(&events);
    }
  }
}

// The median of `rounds`, with its time in counter reads.
Usage run(std::vector<const char*> command, int rounds) {
  command.push_back(nullptr);
  std::vector<Usage> runs;
  for (int round = 0; round < rounds; ++round) {
    const double unit = counter_read_ns(4'000'000);
    Usage usage = in_a_child([&] {
      const rlimit few{256, 256};
      if (setrlimit(RLIMIT_NOFILE, &few) == 0 && std::freopen("/dev/null", "w", stdout) != nullptr &&
          std::freopen("merge.log", "w", stderr) != nullptr) {
        execv(command.front(), const_cast<char* const*>(command.data()));
      }
      std::abort();
    });
    fs::remove_all("out");
    usage.counter_reads = usage.nanoseconds / unit;
    runs.push_back(usage);
  }
  std::ranges::sort(runs, {}, &Usage::counter_reads);
  return runs[runs.size() / 2];
}

Usage merge(const char* command, const char* output, int rounds) {
  return run({command, "merge", "--task-view", ".", "-o", (fs::path("out") / output).c_str()}, rounds);
}

void measure_reports(const char* command, double events) {
  for (const char* tables : {"summary", "regions,tree,events"}) {
    const Usage report = run({command, "report", ".", "--table", tables}, 5);
    std::printf("  %-19s %6.2f counter reads an event %6.1f MB\n", tables, report.counter_reads / events,
                report.peak_megabytes);
  }
}

constexpr std::array kOutputs{"t.prv", "t.prv.gz", "t.pftrace", "t.otf2"};

void measure_length(const char* command, uint64_t events) {
  const Usage recorder = in_a_child([&] { record(events); });
  const auto count = static_cast<double>(events);
  std::printf("%.0f M events on 2 threads: %.2f bytes an event, %.1f MB in the traced process\n", count / 1e6,
              static_cast<double>(fs::directory_iterator("set-0")->file_size()) / count,
              recorder.peak_megabytes);
  for (const char* output : kOutputs) {
    const Usage merger = merge(command, output, 5);
    std::printf("  to %-16s %6.2f counter reads an event %6.1f MB\n", output + 1,
                merger.counter_reads / count, merger.peak_megabytes);
  }
  measure_reports(command, count);
  fs::remove_all("set-0");
}

void measure_regions(const char* command, uint64_t events) {
  in_a_child([&] { record_regions(events); });
  const auto count = static_cast<double>(events);
  std::printf("%.0f M ends of nested regions on 2 threads\n", count / 1e6);
  measure_reports(command, count);
  fs::remove_all("set-0");
}

void measure_width(const char* command, const char* name, void (*work)()) {
  in_a_child([work] {
    Extrae_init();
    work();
    Extrae_fini();
  });
  std::printf("%s, merged with 256 descriptors\n", name);
  for (const char* output : kOutputs) {
    const Usage merger = merge(command, output, 1);
    std::printf("  to %-10s %6.2f s %6.1f MB\n", output + 1, merger.nanoseconds / 1e9, merger.peak_megabytes);
  }
  const Usage report = run({command, "report", "."}, 1);
  std::printf("  %-13s %6.2f s %6.1f MB\n", "summary", report.nanoseconds / 1e9, report.peak_megabytes);
  fs::remove_all("set-0");
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  setenv("EXTRAE_ON", "1", 1);
  measure_length(argv[1], 2'000'000);
  measure_length(argv[1], 20'000'000);
  measure_regions(argv[1], 20'000'000);
  measure_width(argv[1], "10,000 processes of 100 events", fork_processes);
  measure_width(argv[1], "100,000 threads", start_threads);
  measure_width(argv[1], "100,000 virtual threads", switch_virtual_threads);
  measure_width(argv[1], "1,000,000 messages in flight", send_then_receive);
}
