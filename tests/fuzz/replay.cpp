// Prints the reason for each input that is refused.
// usage: fuzz_replay TARGET FILE...
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include "fuzz/targets.h"

int main(int argc, char** argv) {
  if (argc < 3) return 2;
  for (const char* path : std::span(argv + 2, argv + argc)) {
    const std::ifstream file(path, std::ios::binary);
    fuzz::require(file.is_open(), "the input can be read");
    std::ostringstream input;
    input << file.rdbuf();
    const std::string refusal = fuzz::run_in_scratch(fuzz::target_named(argv[1]), input.str());
    if (!refusal.empty()) std::cout << refusal << '\n';
  }
}
