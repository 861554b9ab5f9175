// Attributes for the C API, from values of any type.
#ifndef EXTRAE_SDK_DETAIL_VALUE_HPP
#define EXTRAE_SDK_DETAIL_VALUE_HPP

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "sites.h"

namespace extrae::detail {

template <typename T, typename = void>
inline constexpr bool kHasCString = false;
template <typename T>
inline constexpr bool kHasCString<T, std::void_t<decltype(std::declval<const T&>().c_str())>> = true;

template <typename T, typename = void>
inline constexpr bool kIsAtomic = false;
template <typename T>
inline constexpr bool
    kIsAtomic<T, std::enable_if_t<std::is_scalar_v<decltype(std::declval<const T&>().load())>>> = true;

// It refers to a text, and holds the digits of an integer that does not fit.
class Value {
 public:
  template <typename T>
  explicit Value(const T& value) noexcept : attribute_(convert(value)) {}
  Value(const Value&) = delete;
  Value& operator=(const Value&) = delete;

  extrae_attribute_t of(extrae_key_t key) const noexcept {
    extrae_attribute_t attribute = attribute_;
    attribute.key = key;
    return attribute;
  }

 private:
  static extrae_attribute_t convert_text(std::string_view text) noexcept {
    return extrae_sized_text_(0, text.empty() ? "" : text.data(), text.size());
  }

  template <typename Given>
  extrae_attribute_t convert(const Given& value) noexcept {
    using T = std::remove_cv_t<Given>;
    if constexpr (std::is_enum_v<T>) {
      return convert(static_cast<std::underlying_type_t<T>>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      return extrae_real_(0, static_cast<double>(value), nullptr);
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(int64_t)) {
      if constexpr (std::is_unsigned_v<T>) {
        return extrae_unsigned_(0, value, digits_.data());
      } else {
        return extrae_integer_(0, value, nullptr);
      }
    } else if constexpr (std::is_same_v<T, extrae_widest_t_>) {
      return extrae_widest_(0, value, digits_.data());
    } else if constexpr (std::is_same_v<T, extrae_widest_unsigned_t_>) {
      return extrae_widest_unsigned_(0, value, digits_.data());
    } else if constexpr (std::is_array_v<T>) {
      // A full buffer has no NUL.
      const std::string_view whole(value, std::extent_v<T>);
      return std::extent_v<T> == 0 ? extrae_text_(0, value, nullptr)
                                   : convert_text(whole.substr(0, whole.find('\0')));
    } else if constexpr (std::is_convertible_v<const T&, const char*>) {
      return extrae_text_(0, value, nullptr);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
      return convert_text(value);
    } else if constexpr (kHasCString<T>) {
      return extrae_text_(0, value.c_str(), nullptr);
    } else if constexpr (kIsAtomic<T>) {
      return convert(value.load());
    } else {
      static_assert(std::is_arithmetic_v<decltype(+value)>, "an attribute is an integer, a real or a text");
      return convert(+value);
    }
  }

  std::array<char, EXTRAE_DIGITS_> digits_;
  extrae_attribute_t attribute_;
};

using Attributes = std::initializer_list<extrae_attribute_t>;

inline extrae_handle_t_ begin(extrae_region_t region, Attributes attributes) noexcept {
  return extrae_begin_scope_(region, attributes.begin(), static_cast<unsigned>(attributes.size()));
}

inline void add(Attributes attributes) noexcept {
  extrae_add_attributes_(attributes.begin(), static_cast<unsigned>(attributes.size()));
}

inline void mark(const char* text, Attributes attributes) noexcept {
  Extrae_mark_with(nullptr, text, attributes.begin(), static_cast<unsigned>(attributes.size()));
}

}  // namespace extrae::detail

#endif
