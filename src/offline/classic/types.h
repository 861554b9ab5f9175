// Classic events are Extrae's and Paraver's pairs of type and value. This is what is known of their types.
#pragma once

#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "offline/model/trace.h"

namespace extrae::io {
class TextStore;
}

namespace extrae::classic {

struct Event {
  uint32_t type = 0;
  int64_t value = 0;
};

inline double real_value(int64_t value) { return std::bit_cast<double>(value); }

// Paraver leaves it to each view what a type's values mean. Of two that are declared, the later here stands.
enum class Shape : uint8_t {
  kSlices,   // a value lasts until the next one, and 0 is none
  kNested,   // a value lasts until its matching 0, with later ones inside it
  kInstant,  // a moment with a label
  kCounter,  // a quantity
};

struct ShapeChoice {
  uint32_t first_type;
  uint32_t last_type;
  Shape shape;
};

// As EventType::describes: whatever slice or instant is beside it.
inline constexpr uint32_t kAnyType = UINT32_MAX;

struct EventType {
  std::string name;
  std::map<int64_t, std::string> values;
  std::map<int64_t, model::SourceLine> sources{};  // by value
  std::string unit{};
  uint32_t decimals = 0;  // the values are to be divided by this power of ten
  std::optional<Shape> shape{};
  bool is_built_in = false;         // the tracer's own bookkeeping
  bool is_real = false;             // every value is the bits of a finite double
  bool is_increase = false;         // a counter's value is what happened since the previous one
  bool is_line = false;             // the source line of what it describes
  bool has_literal_labels = false;  // a label such as "Begin" is only a name
  bool is_key = false;              // see keys.h
  // If not 0, its values are attributes of a slice of that type, and return to 0 where it ends.
  uint32_t describes = 0;
  uint32_t shares_track_of = 0;  // if not 0, its slices and those of that type nest
  uint32_t copy_of = 0;          // if not 0, it stands in for that type on a row that tracks share

  void declare(Shape declared) { shape = std::max(shape, std::optional(declared)); }
};

// What the user says about the types, over what the input does.
struct Overrides {
  std::map<uint32_t, EventType> labels{};
  std::map<uint32_t, model::StateKind> states{};
  std::vector<ShapeChoice> shapes{};
};

struct Types {
  std::map<uint32_t, EventType> known;
  std::vector<ShapeChoice> choices{};
  // The labels of keys, of which there may be as many as slices, by type. It may be null.
  std::shared_ptr<io::TextStore> texts{};

  // An empty one if nothing is known.
  const EventType& operator[](uint32_t type) const;
  // Never empty.
  std::string name_of(uint32_t type) const;
  // The label of a key's value among `texts`, if it is there. A copy of a type has those of its original.
  std::optional<std::string> text_of(Event event) const;
  // The narrowest choice that has the type, unless that is a key.
  std::optional<Shape> choice_for(uint32_t type) const;
  // Real numbers are a counter. Otherwise it is what was chosen, or declared, or goes with Extrae's number;
  // or else slices if any value but 0 has a label; or else a counter.
  Shape shape_of(uint32_t type) const;
  // Something says whether its values are quantities or names.
  bool is_described(uint32_t type) const;

  void apply(const Overrides& overrides, model::Header& header);
};

}  // namespace extrae::classic
