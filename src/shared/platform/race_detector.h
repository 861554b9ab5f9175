// Keeps ThreadSanitizer from reporting races that are none. Without it in the process, these do nothing.
#pragma once

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming): the names are the sanitizer's
extern "C" {
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreReadsBegin(const char* file, int line);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreReadsEnd(const char* file, int line);
[[gnu::weak, gnu::visibility("default")]] void AnnotateBenignRaceSized(const char* file, int line,
                                                                       void* memory, size_t size,
                                                                       const char* reason);
}
// NOLINTEND(readability-identifier-naming)

namespace extrae::platform {

#ifdef __SANITIZE_THREAD__
inline constexpr bool kIsInstrumented = true;
#else
inline constexpr bool kIsInstrumented = false;
#endif

// In a sanitized host it sees our calls to the C library, such as memcpy and pwrite, but not the atomics that
// order them. This hides the reads and writes of those calls, unless it can see everything.
class UnwatchedSection {
 public:
  UnwatchedSection() {
    if (is_needed()) AnnotateIgnoreReadsBegin("", 0);
  }
  ~UnwatchedSection() {
    if (is_needed()) AnnotateIgnoreReadsEnd("", 0);
  }
  UnwatchedSection(const UnwatchedSection&) = delete;
  UnwatchedSection& operator=(const UnwatchedSection&) = delete;

 private:
  static bool is_needed() { return !kIsInstrumented && AnnotateIgnoreReadsBegin != nullptr; }
};

// It goes by address, so it takes the uses of a mapping and of its replacement for races.
inline void announce_remapping(void* pages, size_t size) {
  if constexpr (kIsInstrumented) AnnotateBenignRaceSized("", 0, pages, size, "remapped");
}

}  // namespace extrae::platform
