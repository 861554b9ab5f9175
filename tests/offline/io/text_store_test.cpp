#include "offline/io/text_store.h"

#include <doctest/doctest.h>

#include <string>

TEST_CASE("a text store gives back more than fits its memory, and a text in steady use keeps its number") {
  constexpr uint32_t kCount = 200'000;
  const auto text_of = [](uint32_t number) { return std::to_string(number).append(number % 70, '\0'); };
  extrae::io::TextStore store;
  uint32_t wrong = 0;
  for (uint32_t number = 1; number <= kCount; ++number) {
    wrong += store.share(5, text_of(number)) != number ? 1 : 0;
    wrong += store.share(6, text_of(number % 1000)) != (number - 1) % 1000 + 1 ? 1 : 0;
  }
  for (uint32_t number = kCount; number > 0; --number)
    wrong += store.text(5, number) != text_of(number) ? 1 : 0;
  CHECK(wrong == 0);
  CHECK(store.count(6) == 1000);
  CHECK(store.text(7, store.share(7, "")).empty());
}
