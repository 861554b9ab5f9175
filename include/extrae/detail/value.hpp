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

// The room for an integer that does not fit. Its constructor keeps it from being zeroed.
struct Digits {
  Digits() noexcept {}  // NOLINT(modernize-use-equals-default)
  std::array<char, EXTRAE_DIGITS_> room;
};

inline extrae_attribute_t attribute_of_view(extrae_key_t key, std::string_view text) noexcept {
  return extrae_sized_text_(key, text.data() != nullptr ? text.data() : "", text.size());
}

// The result may refer to the value and to the digits, so use it in the same expression.
template <typename Given>
[[gnu::always_inline]] inline extrae_attribute_t attribute_of(extrae_key_t key, const Given& value,
                                                              Digits&& digits = Digits()) noexcept {
  using T = std::remove_cv_t<Given>;
  if constexpr (std::is_enum_v<T>) {
    return attribute_of(key, static_cast<std::underlying_type_t<T>>(value), std::move(digits));
  } else if constexpr (std::is_floating_point_v<T>) {
    return extrae_real_(key, static_cast<double>(value), nullptr);
  } else if constexpr (std::is_integral_v<T> && sizeof(T) <= sizeof(int64_t)) {
    if constexpr (std::is_unsigned_v<T>) {
      return extrae_unsigned_(key, value, digits.room.data());
    } else {
      return extrae_integer_(key, value, nullptr);
    }
  } else if constexpr (std::is_same_v<T, extrae_widest_t_>) {
    return extrae_widest_(key, value, digits.room.data());
  } else if constexpr (std::is_same_v<T, extrae_widest_unsigned_t_>) {
    return extrae_widest_unsigned_(key, value, digits.room.data());
  } else if constexpr (std::is_array_v<T>) {
    // A full buffer has no NUL.
    const std::string_view whole(value, std::extent_v<T>);
    return std::extent_v<T> == 0 ? extrae_text_(key, value, nullptr)
                                 : attribute_of_view(key, whole.substr(0, whole.find('\0')));
  } else if constexpr (std::is_convertible_v<const T&, const char*>) {
    return extrae_text_(key, value, nullptr);
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    return attribute_of_view(key, value);
  } else if constexpr (kHasCString<T>) {
    return extrae_text_(key, value.c_str(), nullptr);
  } else if constexpr (kIsAtomic<T>) {
    return attribute_of(key, value.load(), std::move(digits));
  } else {
    static_assert(std::is_arithmetic_v<decltype(+value)>, "an attribute is an integer, a real or a text");
    return attribute_of(key, +value, std::move(digits));
  }
}

using Attributes = std::initializer_list<extrae_attribute_t>;

// Braces put the region first, so no call comes between storing the attributes and testing their types.
struct Beginning {
  extrae_region_t region;
  Attributes attributes;
};

[[gnu::always_inline]] inline extrae_handle_t_ begin(Beginning call) noexcept {
  return extrae_begin_scope_(call.region, call.attributes.begin(),
                             static_cast<unsigned>(call.attributes.size()));
}

[[gnu::always_inline]] inline void add(Attributes attributes) noexcept {
  extrae_add_attributes_(attributes.begin(), static_cast<unsigned>(attributes.size()));
}

inline void add_to_scope(extrae_handle_t_ handle, const extrae_attribute_t& attribute) noexcept {
  Extrae_scope_attributes(handle.region, handle.scope, &attribute, 1);
}

inline void add_to_span(extrae_span_t span, const extrae_attribute_t& attribute) noexcept {
  Extrae_span_attributes(span, &attribute, 1);
}

inline void mark(const char* text, Attributes attributes) noexcept {
  Extrae_mark_with(nullptr, text, attributes.begin(), static_cast<unsigned>(attributes.size()));
}

}  // namespace extrae::detail

#endif
