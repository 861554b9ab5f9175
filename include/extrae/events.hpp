// Marks, event types and counters.
#ifndef EXTRAE_SDK_EVENTS_HPP
#define EXTRAE_SDK_EVENTS_HPP

#include <cstdint>
#include <initializer_list>

#include "detail/calls.hpp"

namespace extrae {
inline namespace EXTRAE_NAMESPACE_ {

inline void mark(const Text& text) noexcept { EXTRAE_CALL_(Extrae_mark(text.c_str())); }

// Something that has one value at a time on each thread. Viewers draw labelled values as slices.
class EventType {
 public:
  // Its number follows from the name.
  explicit EventType(const Text& name) noexcept { EXTRAE_CALL_(number_ = Extrae_define_type(name.c_str())); }
  EventType(extrae_type_t number, const Text& name) noexcept : number_(number) {
    EXTRAE_CALL_(Extrae_define_event_type(&number, name.c_str(), nullptr, nullptr, nullptr));
  }

  const EventType& label(int64_t value, const Text& text) const noexcept {
    EXTRAE_CALL_(Extrae_define_value(number_, static_cast<extrae_value_t>(value), text.c_str()));
    return *this;
  }
  void set(int64_t value) const noexcept { EXTRAE_EVENT(number_, static_cast<extrae_value_t>(value)); }
  void end() const noexcept { set(0); }
  extrae_type_t number() const noexcept { return number_; }

 private:
  extrae_type_t number_ = 0;
};

// An event type whose values are an enum's. In the trace each is 1 higher, since 0 means none. Enumerators
// from 0 to 127 are labelled by their names, if the enum is scoped or has a declared type. Others need a
// label.
template <typename Enum>
class EnumType {
 public:
  using Labels = std::initializer_list<std::pair<Enum, const char*>>;

  explicit EnumType(const Text& name, Labels labels = {}) noexcept : type_(name) { label_all(labels); }
  EnumType(extrae_type_t number, const Text& name, Labels labels = {}) noexcept : type_(number, name) {
    label_all(labels);
  }

  void set(Enum value) const noexcept { type_.set(value_of(value)); }
  void end() const noexcept { type_.end(); }
  extrae_type_t number() const noexcept { return type_.number(); }
  static constexpr int64_t value_of(Enum value) noexcept {
    return static_cast<int64_t>(static_cast<uint64_t>(value) + 1);
  }

 private:
  void label_all(Labels labels) const noexcept {
    type_.label(0, "End");
    for (const auto& [value, text] : labels) type_.label(value_of(value), text);
    if constexpr (kIsEnabled && detail::kHasFixedType<Enum>) {
      constexpr size_t kCount = std::is_same_v<std::underlying_type_t<Enum>, bool> ? 2 : 128;
      int64_t value = 0;
      for (const std::string_view name : detail::enumerator_names<Enum>(std::make_index_sequence<kCount>())) {
        bool needs_label = !name.empty();
        ++value;
        for (const auto& given : labels) needs_label = needs_label && value_of(given.first) != value;
        if (needs_label) type_.label(value, name);
      }
    }
  }

  EventType type_;
};

// A quantity, drawn as a graph on the row of each thread that sets it.
class Counter {
 public:
  explicit Counter(const Text& name, const Text& unit = "") noexcept {
    EXTRAE_CALL_(number_ = Extrae_define_counter(name.c_str(), unit.c_str()));
  }

  template <typename Number>
  void set(const Number& value) const noexcept {
    if (is_recording()) record(nullptr, number_, +value);
  }
  extrae_type_t number() const noexcept { return number_; }

  // For the macro and for tracks. Their unary plus turns an atomic, or a class that converts, into a number.
  template <typename Number>
  static void record(const extrae_place_t* place, extrae_type_t type, Number value) noexcept {
    if constexpr (!kIsEnabled) {
      EXTRAE_IGNORE_((static_cast<void>(place), static_cast<void>(type), value));
    } else if constexpr (std::is_floating_point_v<Number>) {
      Extrae_real_event_at(place, type, static_cast<double>(value));
    } else if (place == nullptr) {
      Extrae_event(type, static_cast<extrae_value_t>(value));
    } else {
      Extrae_event_at(place, type, static_cast<extrae_value_t>(value));
    }
  }

 private:
  extrae_type_t number_ = 0;
};

}  // namespace EXTRAE_NAMESPACE_
}  // namespace extrae

#endif
