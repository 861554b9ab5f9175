// Writes the raw files of a job that is too large to run here. In each step every process computes, and then
// passes a message along a ring. Hosts have 100 processes.
// usage: synthetic_job DIRECTORY PROCESSES STEPS
#include <cstdio>
#include <random>
#include <string>

#include "support/synthetic_file.h"

namespace {

using extrae::format::Tag;

constexpr uint32_t kProcessesOfHost = 100;
constexpr uint32_t kStream = 1;
constexpr uint32_t kSolve = 1;
constexpr uint32_t kExchange = 2;
constexpr uint32_t kIterationType = 1000;
constexpr uint32_t kIterations = 10;
constexpr uint32_t kCommunicating = 16;
constexpr uint64_t kStart = 1000;
constexpr uint64_t kStepNs = 1'000'000;

void add_step(test::SyntheticFile& file, uint32_t task, uint32_t tasks, uint64_t begin) {
  file.record(kStream, begin, Tag::kEnter, kSolve);
  for (uint32_t iteration = 1; iteration <= kIterations; ++iteration)
    file.event(kStream, begin + uint64_t{iteration} * 40'000, kIterationType, iteration);
  file.record(kStream, begin + 500'000, Tag::kLeave, kSolve);
  file.record(kStream, begin + 600'000, Tag::kEnter, kExchange);
  file.record(kStream, begin + 600'000, Tag::kPushState, kCommunicating);
  file.message(kStream, begin + 600'000, Tag::kSend, (task + 1) % tasks, 7, 4096);
  file.message(kStream, begin + 800'000, Tag::kReceive, (task + tasks - 1) % tasks, 7, 4096);
  file.record(kStream, begin + 800'000, Tag::kPopState, 0);
  file.record(kStream, begin + 800'000, Tag::kLeave, kExchange);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: synthetic_job DIRECTORY PROCESSES STEPS\n", stderr);
    return 2;
  }
  const auto tasks = static_cast<uint32_t>(std::stoul(argv[2]));
  const uint64_t steps = std::stoul(argv[3]);
  for (uint32_t task = 0; task < tasks; ++task) {
    test::SyntheticFile file(100 + task, kStart);
    file.header().status.task = task;
    file.header().status.task_count = tasks;
    file.header().host = {};
    ("node" + std::to_string(task / kProcessesOfHost)).copy(file.header().host.data(), 16);
    file.define_region(kSolve, "solve");
    file.define_region(kExchange, "exchange");
    std::minstd_rand lateness(task + 1);
    for (uint64_t step = 0; step < steps; ++step)
      add_step(file, task, tasks, kStart + step * kStepNs + lateness() % 100'000);
    file.save(std::filesystem::absolute(argv[1]));
  }
}
