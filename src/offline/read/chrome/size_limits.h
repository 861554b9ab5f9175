// Bounds on what a file may make us hold in memory; docs/chrome.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace extrae::readers::chrome {

// A file beyond one of these is refused.
inline constexpr uint64_t kMostEventBytes = uint64_t{32} << 20;
inline constexpr size_t kMostJsonDepth = 200;
inline constexpr int64_t kMostMicroseconds = 4'000'000'000'000'000;  // twice it fits 63 bits as nanoseconds
inline constexpr size_t kMostThreads = 50'000;
inline constexpr size_t kMostCategories = 10'000;
inline constexpr size_t kMostOpenSlices = 250'000;

// What is beyond one of these is shortened or left out, with a warning.
inline constexpr size_t kMostTextBytes = 65'536;
inline constexpr size_t kMostIdentifierBytes = 1'000;
inline constexpr size_t kMostNameBytes = size_t{16} << 20;  // of all regions
inline constexpr size_t kMostArguments = 256;               // of one event
inline constexpr size_t kMostKeys = 10'000;
inline constexpr size_t kMostMetrics = 10'000;
inline constexpr size_t kMostFurtherRows = 10'000;  // with the threads, they fit Paraver's rows

}  // namespace extrae::readers::chrome
