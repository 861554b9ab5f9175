#include "export/otf2/communicators.h"

namespace extrae::exporters::otf2 {

Communicators::Communicators(const model::Topology& topology) : topology_(topology) {
  uint64_t thread = 0;
  for (uint32_t task = 0; task < topology.tasks.size(); ++task) {
    first_tasks_.resize(topology.tasks[task].application + 1, task);
    first_threads_.push_back(thread);
    thread += topology.tasks[task].thread_count;
  }
  first_tasks_.push_back(static_cast<uint32_t>(topology.tasks.size()));
}

Route Communicators::route(uint32_t sender, uint32_t receiver, uint32_t lane) {
  const uint32_t from = topology_.threads[sender].task;
  const uint32_t to = topology_.threads[receiver].task;
  const uint32_t application = topology_.tasks[from].application;
  if (sender != first_threads_[from] || receiver != first_threads_[to] ||
      topology_.tasks[to].application != application) {
    return {extra(kAllThreads, lane), sender, receiver};
  }
  return {lane == 0 ? application : extra(application, lane), from - first_task(application),
          to - first_task(application)};
}

uint32_t Communicators::extra(uint32_t application, uint32_t lane) {
  const size_t next = application_count() + topology_.communicators.size() + extras_.size();
  const auto [entry, is_new] = extra_numbers_.try_emplace({application, lane}, static_cast<uint32_t>(next));
  if (is_new) extras_.push_back({application, lane});
  return entry->second;
}

}  // namespace extrae::exporters::otf2
