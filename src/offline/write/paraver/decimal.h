// Decimal text of an integer, eight digits at a time. With fmt's, this was 60% of a merge's instructions.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>

namespace extrae::writers::paraver {
namespace decimal {

static_assert(std::endian::native == std::endian::little);

inline constexpr uint64_t kGroup = 100'000'000;

// A digit in each byte, the first in the lowest.
inline constexpr auto kFourDigits = [] {
  std::array<uint32_t, 10'000> table{};
  for (uint32_t number = 1; number < table.size(); ++number)
    table[number] = table[number / 10] >> 8 | number % 10 << 24;
  return table;
}();

inline uint64_t digits_of(uint64_t group) {
  const auto number = static_cast<uint32_t>(group);
  return kFourDigits[number / 10'000] | uint64_t{kFourDigits[number % 10'000]} << 32;
}

inline char* put_digits(char* out, uint64_t digits, unsigned left_out = 0) {
  const uint64_t text = (digits | 0x3030'3030'3030'3030) >> (8 * left_out);
  std::memcpy(out, &text, sizeof text);
  return out + sizeof text - left_out;
}

[[gnu::always_inline]] inline char* put_first_group(char* out, uint64_t group) {
  const uint64_t digits = digits_of(group);
  constexpr uint64_t kLastDigit = uint64_t{1} << 56;  // stays, even if it is 0
  return put_digits(out, digits, static_cast<unsigned>(std::countr_zero(digits | kLastDigit)) / 8);
}

}  // namespace decimal

// Returns the end of the text, and may overwrite 7 bytes beyond it.
template <std::integral Integer>
[[gnu::always_inline]] inline char* put_decimal(char* out, Integer number) {
  using namespace decimal;
  auto size = static_cast<uint64_t>(number);
  if constexpr (std::signed_integral<Integer>) {
    if (number < 0) {
      *out++ = '-';
      size = 0 - size;
    }
  }
  if (size < kGroup) return put_first_group(out, size);
  const uint64_t upper = size / kGroup;
  if (upper < kGroup) {
    out = put_first_group(out, upper);
  } else {
    out = put_digits(put_first_group(out, upper / kGroup), digits_of(upper % kGroup));
  }
  return put_digits(out, digits_of(size % kGroup));
}

}  // namespace extrae::writers::paraver
