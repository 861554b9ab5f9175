// Text without the heap, which the host may have replaced or be inside of when it calls us.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace extrae::platform {

using TextParts = std::initializer_list<std::string_view>;

template <size_t Capacity>
class FixedText {
 public:
  static constexpr size_t kCapacity = Capacity;

  // False if the text did not fit, in which case it is cut short. Inlined, it would be a tenth of the
  // runtime.
  [[gnu::noinline]] bool append(TextParts parts) {
    bool whole = true;
    for (const std::string_view part : parts) {
      const size_t count = std::min(part.size(), Capacity - 1 - size_);
      // A part may be of this very text.
      std::char_traits<char>::move(characters_.data() + size_, part.data(), count);
      size_ += count;
      if (count < part.size()) whole = false;
    }
    characters_[size_] = '\0';
    return whole;
  }

  bool assign(TextParts parts) {
    size_ = 0;
    return append(parts);
  }

  bool empty() const { return size_ == 0; }
  char* data() { return characters_.data(); }
  const char* c_str() const { return characters_.data(); }
  // NOLINTNEXTLINE(google-explicit-constructor): it stands in for a string in TextParts.
  operator std::string_view() const { return {characters_.data(), size_}; }

 private:
  size_t size_ = 0;
  std::array<char, Capacity> characters_{};
};

using Path = FixedText<4096>;

// Padded with zeros to at least `width` digits.
FixedText<24> decimal(uint64_t number, size_t width = 0);

// The part of `text` before the last `separator`, or after it. Without one: nothing, and all of it.
std::string_view before_last(std::string_view text, char separator);
std::string_view after_last(std::string_view text, char separator);

}  // namespace extrae::platform
