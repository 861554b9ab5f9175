// What the tests on hardware trace. The first argument chooses the scenario.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

using Clock = std::chrono::steady_clock;

__global__ void nothing() {}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

// Prints CUDA's own measure of each kernel, in nanoseconds. The first keeps the GPU busy while the rest are queued.
void timed() {
  cudaEvent_t events[11];
  for (cudaEvent_t& event : events) cudaEventCreate(&event);
  spin<<<1, 1>>>(100'000'000);
  for (int index = 0; index <= 10; ++index) {
    cudaEventRecord(events[index]);
    if (index < 10) spin<<<1, 1>>>((index + 1) * 2'000'000LL);
  }
  cudaDeviceSynchronize();
  for (int index = 0; index < 10; ++index) {
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, events[index], events[index + 1]);
    std::printf("%.0f\n", milliseconds * 1e6);
  }
}

// Prints the nanoseconds for one launch.
void launch_many(int count, bool waits_for_each) {
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  const auto start = Clock::now();
  for (int index = 0; index < count; ++index) {
    nothing<<<1, 1>>>();
    if (waits_for_each) cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  std::printf("%.0f\n", seconds_since(start) * 1e9 / count);
}

// Keeps the GPU busy with kernels of about a millisecond, and prints how many it has launched.
void die() {
  int count = 0;
  for (const auto start = Clock::now(); seconds_since(start) < 1.55; count += 4) {
    for (int index = 0; index < 4; ++index) spin<<<1, 1>>>(2'000'000);
    cudaDeviceSynchronize();
  }
  std::printf("%d\n", count);
  std::fflush(stdout);
  raise(SIGKILL);
}

void fork_and_reset() {
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
  if (fork() == 0) std::exit(0);
  wait(nullptr);
  nothing<<<1, 1>>>();
  cudaDeviceReset();
  nothing<<<1, 1>>>();
  cudaDeviceSynchronize();
}

int main(int, char** arguments) {
  const std::string scenario = arguments[1];
  if (cudaSetDevice(0) != cudaSuccess) return std::puts("no device") < 0;
  if (scenario == "timed") timed();
  if (scenario == "burst") launch_many(200'000, false);
  if (scenario == "lockstep") launch_many(200'000, true);
  if (scenario == "die") die();
  if (scenario == "fork") fork_and_reset();
  if (scenario == "unfinished") spin<<<1, 1>>>(2'000'000'000);
}
