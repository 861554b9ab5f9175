// Attributes as events. Each name gets a type for each kind of value that it has, which is the same in all
// processes, and other types where it is used for marks.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "offline/classic/types.h"
#include "offline/read/raw/files/cursor.h"
#include "offline/read/raw/source.h"
#include "shared/format/payloads.h"

namespace extrae::raw {

struct Definitions;

constexpr bool is_attribute(format::Tag tag) {
  using format::Tag;
  return tag == Tag::kSmallAttribute || tag == Tag::kIntegerAttribute || tag == Tag::kRealAttribute ||
         tag == Tag::kTextAttribute || tag == Tag::kOfCall || tag == Tag::kOfMark;
}

struct GivenAttribute {
  enum class Target : uint8_t { kInnermost, kCall, kMark };

  Target target = Target::kInnermost;
  format::OfCall call{};
  classic::Event event{};  // without a value if it has a text
  // Not yet made UTF-8, and valid for as long as its record is.
  std::optional<std::string_view> text{};
};

class Keys {
 public:
  void define(const Source& source, uint32_t key, std::string_view name);

  // The first use of a type defines it. 0 if the key cannot describe that type of slice.
  uint32_t type_of(Definitions& definitions, const Source& source, uint32_t key, model::ValueType value_type,
                   uint32_t described);

 private:
  uint32_t add_type(Definitions& definitions, const Source& source, uint32_t key, model::ValueType value_type,
                    uint32_t described);

  struct Use {
    uint32_t source;
    uint32_t key;
    uint32_t value_type;
    uint32_t described;
    bool operator==(const Use&) const = default;
  };
  struct Hash {
    size_t operator()(const Use& use) const noexcept {
      return (uint64_t{use.source} << 32 | use.key) * 0x9E3779B97F4A7C15U + uint64_t{use.described} * 4 +
             use.value_type;
    }
  };

  std::map<std::pair<uint32_t, uint32_t>, std::string> names_;  // by source and key
  std::unordered_map<Use, uint32_t, Hash> types_;
};

// Empty if the record is malformed, or is for a region that takes no attributes.
std::optional<GivenAttribute> attribute_in(Definitions& definitions, const Source& source,
                                           const Record& record);

// The type of the regions that take attributes.
uint32_t attributed_type();
bool is_work_type(uint32_t type);
// Whether the attributes that follow the event are its own.
bool takes_attributes(classic::Event event);

}  // namespace extrae::raw
