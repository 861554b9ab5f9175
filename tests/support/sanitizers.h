// Which build of scripts/test-sanitizers this is, if any.
#pragma once

namespace test {

#ifdef __SANITIZE_THREAD__
inline constexpr bool kHasThreadSanitizer = true;
#else
inline constexpr bool kHasThreadSanitizer = false;
#endif

}  // namespace test
