// Counts, for each of a few threads, the calls that have returned. They live in a mapped file, so they
// outlast the process just as its events must.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

namespace test {

struct Progress {
  std::array<std::atomic<int64_t>, 3> events;
  std::atomic<int64_t> labels;
};

template <typename Counts = Progress>
Counts& map_progress(const std::filesystem::path& directory = ".") {
  const int file = open((directory / "progress").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (ftruncate(file, sizeof(Counts)) != 0) std::abort();
  void* memory = mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return *static_cast<Counts*>(memory);
}

}  // namespace test
