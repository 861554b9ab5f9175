// The merges that traced processes leave running.
#pragma once

namespace test {

// A command that returns when none is left for the current directory.
inline constexpr const char* kWaitForMerges =
    R"(while pgrep -f "extrae finish .* $PWD/" >/dev/null; do sleep 0.01; done)";

}  // namespace test
