#include "offline/write/paraver/decimal.h"

#include <doctest/doctest.h>

#include <random>
#include <string>

namespace {

template <typename Integer>
void check_text_of(Integer number) {
  const std::string expected = std::to_string(number);
  std::string room(40, '.');
  const char* end = extrae::writers::paraver::put_decimal(room.data(), number);
  REQUIRE(std::string(room.c_str(), end) == expected);
  REQUIRE(room.find_last_not_of('.') < expected.size() + 7);
}

void check_as_each_type(uint64_t bits) {
  check_text_of(bits);
  check_text_of(static_cast<int64_t>(bits));
  check_text_of(static_cast<int64_t>(0 - bits));
  check_text_of(static_cast<uint32_t>(bits));
}

}  // namespace

TEST_CASE("numbers of every length have the standard library's text") {
  for (uint64_t number = 0; number <= 10'000; ++number) check_as_each_type(number);
  uint64_t power = 1;
  for (int digits = 1; digits <= 20; ++digits, power *= 10) {
    for (const uint64_t number : {power - 1, power, power + 1}) check_as_each_type(number);
  }
  for (const uint64_t limit : {UINT64_MAX, uint64_t{INT64_MAX}, uint64_t{1} << 63}) check_as_each_type(limit);
  std::mt19937_64 random(1);
  for (int round = 0; round < 10'000; ++round) check_as_each_type(random() >> round % 64);
}
