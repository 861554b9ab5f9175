// Takes numbers, words and punctuation from the front of a line. Blanks before each are skipped.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

#include "offline/io/text.h"

namespace extrae::readers::paraver {

// Types and states have 32 bits, which Extrae prints signed and other tools unsigned.
inline bool fits_32_bits(uint64_t number) { return number <= UINT32_MAX || number >= UINT64_MAX - INT32_MAX; }

class Scanner {
 public:
  explicit Scanner(std::string_view text) : next_(text.data()), end_(text.data() + text.size()) {}

  bool take(char wanted) {
    skip_blanks();
    if (next_ == end_ || *next_ != wanted) return false;
    ++next_;
    return true;
  }

  // A negative number comes as its two's complement, so that both spellings of a value are one.
  bool take_number(uint64_t& number) {
    const bool is_negative = take('-');
    const char* const first = next_;
    const char* digit = first;
    uint64_t sum = 0;
    for (; digit != end_ && *digit >= '0' && *digit <= '9'; ++digit)
      sum = sum * 10 + static_cast<uint64_t>(*digit - '0');
    next_ = digit;
    number = is_negative ? 0 - sum : sum;
    constexpr int kDigitsThatAlwaysFit = 18;
    if (digit - first > kDigitsThatAlwaysFit) [[unlikely]]
      return fits(first, is_negative);
    return digit != first;
  }

  // A number that a blank or the end of the line follows.
  bool take_whole_number(uint64_t& number) {
    return take_number(number) && (next_ == end_ || is_blank(*next_));
  }

  // Letters and underscores; empty if there are none.
  std::string_view take_word() {
    skip_blanks();
    const char* const first = next_;
    next_ = std::find_if_not(next_, end_, [](char byte) {
      return byte == '_' || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z');
    });
    return {first, next_};
  }

  bool at_end() {
    skip_blanks();
    return next_ == end_;
  }

  std::string_view rest() const { return io::trimmed({next_, end_}); }

 private:
  static bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

  void skip_blanks() {
    while (next_ != end_ && is_blank(*next_)) ++next_;
  }

  bool fits(const char* first, bool is_negative) const {
    uint64_t magnitude = 0;
    return std::from_chars(first, next_, magnitude).ec == std::errc() &&
           (!is_negative || magnitude <= uint64_t{1} << 63);
  }

  const char* next_;
  const char* end_;
};

}  // namespace extrae::readers::paraver
