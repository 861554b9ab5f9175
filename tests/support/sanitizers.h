// Which build of scripts/test-sanitizers this is, if any.
#pragma once

namespace test {

#ifdef __SANITIZE_THREAD__
inline constexpr bool kHasThreadSanitizer = true;
#else
inline constexpr bool kHasThreadSanitizer = false;
#endif

// ThreadSanitizer does not notice it, and finds races with the parent's threads, which the child does not
// have.
inline constexpr bool kCanCloneBare = !kHasThreadSanitizer;

}  // namespace test
