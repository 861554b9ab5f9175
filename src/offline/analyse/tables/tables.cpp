#include "offline/analyse/tables/tables.h"

namespace extrae::report {

Cell percentage(double part, double whole) { return whole > 0 ? Cell(100 * (part / whole)) : Cell(); }

std::vector<std::string> thread_numbers(const model::Topology& topology) {
  std::vector<std::string> numbers;
  uint32_t application = 0;
  uint32_t task_number = 0;
  for (const model::Task& task : topology.tasks) {
    task_number = task.application == application ? task_number + 1 : 1;
    application = task.application;
    const std::string prefix = std::to_string(application + 1) + "." + std::to_string(task_number) + ".";
    for (uint32_t thread = 1; thread <= task.thread_count; ++thread)
      numbers.push_back(prefix + std::to_string(thread));
  }
  return numbers;
}

}  // namespace extrae::report
