// Texts for the C API: from any kind of string, and from what the compiler calls functions and enumerators.
#ifndef EXTRAE_SDK_DETAIL_NAMES_HPP
#define EXTRAE_SDK_DETAIL_NAMES_HPP

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace extrae {

// A parameter that takes `const char*`, `std::string`, `std::string_view` or a path. Only a view is copied.
class Text {
 public:
  // NOLINTBEGIN(google-explicit-constructor)
  Text(const char* text) noexcept : text_(text) {}
  template <typename String, typename = decltype(std::string_view(std::declval<const String&>().c_str()))>
  Text(const String& text) noexcept : text_(text.c_str()) {}
  Text(std::string_view text) noexcept {
    if (text.size() >= small_.size()) large_.reset(new (std::nothrow) char[text.size() + 1]);
    char* copy = large_ ? large_.get() : small_.data();
    copy[text.copy(copy, large_ ? text.size() : small_.size() - 1)] = '\0';
    text_ = copy;
  }
  // NOLINTEND(google-explicit-constructor)
  Text(const Text&) = delete;
  Text& operator=(const Text&) = delete;

  const char* c_str() const noexcept { return text_; }

 private:
  const char* text_;
  std::unique_ptr<char[]> large_;  // NOLINT(modernize-avoid-c-arrays)
  std::array<char, 128> small_;
};

namespace detail {

// "ns::Solver<T>::run" from "void ns::Solver<T>::run(int) [with T = float]" and "run". Where the plain name
// is not found, as in a lambda, the whole signature serves.
constexpr std::string_view qualified_name(std::string_view signature, std::string_view name) {
  size_t begin = signature.find(name);
  const auto is_whole = [&] {
    const char before = begin == 0 ? ' ' : signature[begin - 1];
    return signature.substr(begin + name.size(), 1) == "(" &&
           std::string_view(" :*&").find(before) != std::string_view::npos;
  };
  while (begin != std::string_view::npos && !is_whole()) begin = signature.find(name, begin + 1);
  if (begin == std::string_view::npos) return signature;
  const size_t end = begin + name.size();
  for (int depth = 0; begin > 0; --begin) {
    const char before = signature[begin - 1];
    if (before == '>' || before == ')') ++depth;
    if (before == '<' || before == '(') --depth;
    if (depth < 0 || (depth == 0 && (before == ' ' || before == '*' || before == '&'))) break;
  }
  return signature.substr(begin, end - begin);
}

// Empty if no enumerator has the value, which compilers print as a cast.
template <typename Enum, Enum Value>
constexpr std::string_view enumerator_name() {
  std::string_view text = __PRETTY_FUNCTION__;
  text.remove_prefix(text.rfind("Value = "));
  text = text.substr(0, text.find_first_of(";]"));
  text.remove_prefix(text.find_last_of(" :)") + 1);
  return text.empty() || (text[0] >= '0' && text[0] <= '9') ? std::string_view() : text;
}

template <typename Enum, size_t... Values>
constexpr std::array<std::string_view, sizeof...(Values)> enumerator_names(std::index_sequence<Values...>) {
  return {enumerator_name<Enum, static_cast<Enum>(Values)>()...};
}

// Only such an enum may be given values that it does not name.
template <typename Enum, typename = void>
inline constexpr bool kHasFixedType = false;
template <typename Enum>
inline constexpr bool kHasFixedType<Enum, std::void_t<decltype(Enum{0})>> = true;

}  // namespace detail
}  // namespace extrae

#endif
