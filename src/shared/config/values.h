// The spellings that each kind of setting accepts, and the one form in which it is stored.
#pragma once

#include <cstdint>
#include <string_view>

#include "shared/config/setting_table.h"
#include "shared/platform/fixed_text.h"
#include "shared/platform/text.h"

namespace extrae::config {

using Value = platform::FixedText<4096>;

using platform::number_in;
using platform::take_item;
using platform::trimmed;

bool equals_in_any_case(std::string_view left, std::string_view right);

// As take_item for a list of traces, trimmed. Only a comma after an extension separates, so paths may have
// others.
std::string_view take_output(std::string_view& list);

struct SnapshotRule {
  std::string_view text;
  std::string_view name{};  // empty if the text is no rule
  uint64_t limit_ns = 0;
};

// As take_item for a list such as "request>50ms, f<int, int>(char)>1.5s". A comma in brackets does not
// separate.
SnapshotRule take_snapshot_rule(std::string_view& list);

enum class Reading : uint8_t { kExact, kFractionCut, kTooLong, kNonsense };

Reading normalise(const SettingInfo& entry, std::string_view text, Value& stored);

// For messages: "a whole number". A choice is followed by the entry's choices.
std::string_view expected_form(Kind kind);

}  // namespace extrae::config
