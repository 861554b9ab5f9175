// Attributes. A value is an integer, a bool, an enum, a floating-point number or a text, or an atomic or
// other class that gives one. A key is a Key, or any text.
#ifndef EXTRAE_SDK_ATTRIBUTES_HPP
#define EXTRAE_SDK_ATTRIBUTES_HPP

#include "detail/calls.hpp"
#include "detail/value.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

// A key that is looked up once.
class Key {
 public:
  explicit Key(const Text& name) noexcept { EXTRAE_CALL_(number_ = Extrae_define_key(name.c_str())); }
  extrae_key_t number() const noexcept { return number_; }

 private:
  extrae_key_t number_ = 0;
};

// For the innermost open region of the calling thread, or for the span that it works for if that is nearer.
template <typename Name, typename Value>
void attribute(const Name& key, const Value& value) noexcept {
  EXTRAE_CALL_(if (extrae_takes_attributes_()) detail::add({detail::attribute_of(Key(key).number(), value)}));
}

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
