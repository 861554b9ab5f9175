// The words KEY=VALUE and KEY:=TEXT, and their records.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "tools/extrae-cmd/script_recording.h"

namespace extrae::shell {

struct Attribute {
  std::string_view key;
  std::variant<int64_t, double, std::string_view> value;
};

// No verb has an equals sign.
inline bool is_attribute(std::string_view word) { return word.find('=') != std::string_view::npos; }
// A value is a number only if that is written in the very same way, so that 007 and 1.10 stay as they are.
Attribute parse_attribute(std::string_view word);

// Where an attribute goes: to a row's innermost region, or with a wrapper to what that names.
struct AttributeTarget {
  uint32_t row = 0;
  std::optional<Record> wrapper{};
};

void add_attributes(ScriptRecording& recording, const AttributeTarget& target,
                    std::span<const Attribute> attributes);

}  // namespace extrae::shell
