// How Paraver names a thread: by application, task within it, and thread within that, each from 1.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::writers::paraver {

struct ThreadNumber {
  uint32_t application;
  uint32_t task;
  uint32_t thread;
};

// A trace may say nothing of nodes and cpus. The model then has one node without cpus.
inline bool has_resources(const model::Topology& topology) {
  return topology.nodes.size() > 1 || topology.nodes.front().cpus > 0;
}

inline std::vector<ThreadNumber> number_threads(const model::Topology& topology) {
  std::vector<ThreadNumber> numbers;
  ThreadNumber number{0, 0, 0};
  for (const model::Task& task : topology.tasks) {
    if (task.application + 1 != number.application) number = {task.application + 1, 0, 0};
    ++number.task;
    for (number.thread = 1; number.thread <= task.thread_count; ++number.thread) numbers.push_back(number);
  }
  return numbers;
}

}  // namespace extrae::writers::paraver
