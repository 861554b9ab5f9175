// Loads and unloads the runtime, which it is not linked with, while threads that have recorded live on.
//
// usage: unloading_host LIBRARY idle|busy LOADS THREADS STEPS
// Busy threads are still recording at each dlclose, which only the shared runtime can bear.
#include <dlfcn.h>

#include <barrier>
#include <string>
#include <thread>
#include <vector>

#include "support/progress.h"
#include "system/campaign/ledger.h"

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const bool stays_busy = arguments.at(1) == "busy";
  const int loads = std::stoi(arguments.at(2));
  const unsigned thread_count = std::stoi(arguments.at(3));
  const int64_t steps = std::stoll(arguments.at(4));
  auto& ledger = test::map_progress<test::Ledger>();

  void (*event)(unsigned, unsigned long long) = nullptr;
  std::barrier meeting(thread_count + 1);
  const auto write = [&](unsigned number) {
    for (int64_t step = 0; step < steps; ++step) {
      event(test::kFirstStepType + number, ledger.at(number).steps + 1);
      ++ledger.at(number).steps;
    }
  };
  std::vector<std::jthread> threads;
  threads.reserve(thread_count);
  for (unsigned number = 0; number < thread_count; ++number) {
    threads.emplace_back([&, number] {
      for (int load = 0; load < loads; ++load) {
        meeting.arrive_and_wait();
        write(number);
        meeting.arrive_and_wait();
        if (stays_busy) write(number);
        meeting.arrive_and_wait();
      }
    });
  }
  for (int load = 0; load < loads; ++load) {
    void* library = dlopen(arguments[0].c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) std::abort();
    event = reinterpret_cast<decltype(event)>(dlsym(library, "Extrae_event"));
    meeting.arrive_and_wait();
    meeting.arrive_and_wait();
    dlclose(library);
    meeting.arrive_and_wait();
  }
}
