// The C++ library's threads, locks and futures.
#include <functional>
#include <future>
#include <mutex>
#include <shared_mutex>
#include <thread>

#include "sleepers.h"

namespace store {
std::mutex rows_mutex;
std::shared_mutex index_mutex;
}  // namespace store

namespace {

void add_row(int /*row*/, double /*weight*/) {
  announce_wait();
  const std::scoped_lock lock(store::rows_mutex);  // add_row
  report_wait(0);
}

void find_row() {
  announce_wait();
  const std::shared_lock lock(store::index_mutex);  // find_row
  report_wait(0);
}

void keep_promise(std::promise<void>& promise) {
  keep_waiting();
  promise.set_value();
}

void callback() {}
void call_back(void (*function)()) { function(); }

struct Pool {
  void serve() { ++served; }
  int served = 0;
};

struct Sweeper {
  void operator()() const {}
};

}  // namespace

int main() {
  store::rows_mutex.lock();
  std::thread adder(add_row, 1, 2.0);
  keep_waiting();
  store::rows_mutex.unlock();  // main
  adder.join();

  store::index_mutex.lock();
  std::thread finder(find_row);
  keep_waiting();
  store::index_mutex.unlock();
  finder.join();

  std::promise<void> promise;
  std::thread keeper([&promise] { keep_promise(promise); });
  announce_wait();
  promise.get_future().wait();
  keeper.join();

  Pool pool;
  std::thread(&Pool::serve, &pool).join();
  std::thread(Sweeper()).join();
  std::thread(call_back, callback).join();
  std::async(std::launch::async, [] {}).wait();
}
