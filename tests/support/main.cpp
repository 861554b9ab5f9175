#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <string_view>

#include "support/scenario.h"

int main(int argc, char** argv) {
  if (argc > 2 && std::string_view(argv[1]) == "--scenario") {
    test::scenarios().at(argv[2])({argv + 3, argv + argc});
    return 0;
  }
  return doctest::Context(argc, argv).run();
}
