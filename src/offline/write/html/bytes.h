// The encodings of the page's data. page/bytes.js reads them.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

namespace extrae::writers::html {

class Bytes {
 public:
  // Seven bits to a byte, the lowest first.
  void natural(uint64_t value) {
    for (; value >= 0x80; value >>= 7) data_ += static_cast<char>(value | 0x80);
    data_ += static_cast<char>(value);
  }

  // A whole number is a natural, with the sign in its second bit. Any other is a 1, and then the double.
  void number(double value) {
    const double size = std::abs(value);
    if (size < 0x1p50 && size == std::floor(size)) {
      natural(static_cast<uint64_t>(size) << 2 | (value < 0 ? 2 : 0));
      return;
    }
    natural(1);
    for (int shift = 0; shift < 64; shift += 8)
      data_ += static_cast<char>(std::bit_cast<uint64_t>(value) >> shift);
  }

  // As number() does, but one that a double would round is a 3, and then its digits.
  void integer(int64_t value) {
    if (std::abs(static_cast<double>(value)) < 0x1p53) {
      number(static_cast<double>(value));
    } else {
      natural(3);
      text(std::to_string(value));
    }
  }

  void text(std::string_view text) {
    natural(text.size());
    data_ += text;
  }

  void append(const Bytes& other) { data_ += other.data_; }
  std::string_view view() const { return data_; }

 private:
  std::string data_;
};

}  // namespace extrae::writers::html
