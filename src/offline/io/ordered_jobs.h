// Runs a few jobs at a time on other threads, and hands their results to the caller's thread in order.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace extrae::io {

template <typename Result>
class OrderedJobs {
 public:
  explicit OrderedJobs(std::function<void(Result)> take) : take_(std::move(take)) {}

  // It may first wait for an earlier job, and throw what that threw. If no thread can be started, the job
  // runs on this one.
  template <typename Job>
  void add(Job job) {
    static const size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    if (running_.size() > cores) take_next();
    // A failed start of a thread would leave a job that was passed by value empty.
    running_.push_back(std::async([shared = std::make_shared<Job>(std::move(job))] { return (*shared)(); }));
  }

  void finish() {
    while (!running_.empty()) take_next();
  }

 private:
  void take_next() {
    Result result = running_.front().get();
    running_.pop_front();
    take_(std::move(result));
  }

  std::function<void(Result)> take_;
  std::deque<std::future<Result>> running_;
};

}  // namespace extrae::io
