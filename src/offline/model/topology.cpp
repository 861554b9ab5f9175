#include "offline/model/topology.h"

namespace extrae::model {

std::vector<std::string> task_numbers(const Topology& topology) {
  std::vector<std::string> numbers;
  uint32_t application = 0;
  uint32_t number = 0;
  for (const Task& task : topology.tasks) {
    number = task.application == application ? number + 1 : 1;
    application = task.application;
    numbers.push_back(std::to_string(application + 1) + "." + std::to_string(number));
  }
  return numbers;
}

std::vector<std::string> thread_numbers(const Topology& topology) {
  std::vector<std::string> numbers;
  auto task = topology.tasks.begin();
  for (const std::string& prefix : task_numbers(topology)) {
    for (uint32_t thread = 1; thread <= task->thread_count; ++thread)
      numbers.push_back(prefix + "." + std::to_string(thread));
    ++task;
  }
  return numbers;
}

uint64_t count_threads(const Topology& topology) {
  uint64_t count = 0;
  for (const Thread& thread : topology.threads) count += thread.holds_spans ? 0 : thread.count;
  return count;
}

std::vector<uint32_t> first_threads(const Topology& topology) {
  std::vector<uint32_t> firsts{0};
  for (const Task& task : topology.tasks) firsts.push_back(firsts.back() + task.thread_count);
  return firsts;
}

}  // namespace extrae::model
