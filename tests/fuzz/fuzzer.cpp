// libFuzzer's entry points. FUZZ_TARGET names the target.
#include <cstdint>
#include <cstdlib>

#include "fuzz/mutators.h"
#include "fuzz/targets.h"

namespace {

const fuzz::Target& target() {
  static const char* const name = secure_getenv("FUZZ_TARGET");
  static const fuzz::Target& chosen = fuzz::target_named(name != nullptr ? name : "");
  return chosen;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" {

size_t LLVMFuzzerMutate(char* data, size_t size, size_t most);

[[gnu::visibility("default")]] int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  fuzz::run_in_scratch(target(), {data, size});
  return 0;
}

[[gnu::visibility("default")]] size_t LLVMFuzzerCustomMutator(char* data, size_t size, size_t most,
                                                              unsigned seed) {
  std::mt19937_64 random(seed);
  const bool is_raw = target().name == "raw";
  if (target().name == "elf" || target().name == "run_file" || random() % (is_raw ? 10 : 2) == 0)
    return LLVMFuzzerMutate(data, size, most);
  return (is_raw ? fuzz::mutate_records : fuzz::mutate_lines)({data, size}, random).copy(data, most);
}
}
// NOLINTEND(readability-identifier-naming)
