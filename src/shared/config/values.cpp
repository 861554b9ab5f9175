#include "shared/config/values.h"

#include <charconv>
#include <span>

namespace extrae::config {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct Unit {
  std::string_view suffix;
  uint64_t factor;
};

constexpr uint64_t kSecond = 1'000'000'000;
constexpr auto kNoUnits = std::to_array<Unit>({{"", 1}});
// clang-format off
constexpr auto kTimeUnits = std::to_array<Unit>({
    {"", kSecond}, {"n", 1}, {"ns", 1}, {"u", 1000}, {"us", 1000}, {"m", 1'000'000}, {"ms", 1'000'000},
    {"s", kSecond}, {"M", 60 * kSecond}, {"min", 60 * kSecond}, {"H", 3600 * kSecond}, {"D", 86400 * kSecond}});
constexpr auto kByteUnits = std::to_array<Unit>({
    {"", 1}, {"B", 1}, {"K", 1U << 10}, {"KB", 1U << 10}, {"KiB", 1U << 10}, {"M", 1U << 20}, {"MB", 1U << 20},
    {"MiB", 1U << 20}, {"G", 1U << 30}, {"GB", 1U << 30}, {"GiB", 1U << 30},
    {"T", 1ULL << 40}, {"TB", 1ULL << 40}, {"TiB", 1ULL << 40},
    {"Ki", 1U << 10}, {"Mi", 1U << 20}, {"Gi", 1U << 30}, {"Ti", 1ULL << 40}});
// clang-format on

std::string_view take_while(std::string_view& text, std::string_view characters) {
  const std::string_view taken(text.data(), std::min(text.find_first_not_of(characters), text.size()));
  text.remove_prefix(taken.size());
  return taken;
}

Reading append(Value& stored, platform::TextParts parts) {
  return stored.append(parts) ? Reading::kExact : Reading::kTooLong;
}

Reading append_choice(std::string_view text, std::string_view choices, Value& stored) {
  while (!choices.empty()) {
    const std::string_view choice = take_item(choices, '|');
    if (equals_in_any_case(text, choice)) return append(stored, {choice});
  }
  return Reading::kNonsense;
}

Reading append_switch(std::string_view text, Value& stored) {
  const auto is_text = [text](std::string_view word) { return equals_in_any_case(text, word); };
  if (std::ranges::any_of(std::array{"1", "yes", "true"}, is_text)) return append(stored, {"1"});
  if (std::ranges::any_of(std::array{"0", "no", "false"}, is_text)) return append(stored, {"0"});
  return Reading::kNonsense;
}

// Letter case counts only where it tells two units apart: m is milliseconds, and M minutes.
const Unit* find_unit(std::span<const Unit> units, std::string_view suffix) {
  auto found = std::ranges::find(units, suffix, &Unit::suffix);
  if (found == units.end()) {
    found = std::ranges::find_if(units,
                                 [&](const Unit& unit) { return equals_in_any_case(suffix, unit.suffix); });
  }
  return found == units.end() ? nullptr : &*found;
}

// What the digits after a point are worth, rounded down.
uint64_t fraction_of(uint64_t factor, std::string_view digits) {
  uint64_t part = 0;
  for (; !digits.empty(); digits.remove_suffix(1)) part = (part + (digits.back() - '0') * factor) / 10;
  return part;
}

Reading append_quantity(std::string_view text, const SettingInfo& entry, std::span<const Unit> units,
                        Value& stored) {
  const bool is_time = entry.kind == Kind::kTime;
  const bool is_bound = has_rule(entry, kIsBound);
  const std::string_view digits = take_while(text, kDigits);
  std::string_view fraction;
  if ((is_time || is_bound) && text.starts_with('.')) {
    text.remove_prefix(1);
    fraction = take_while(text, kDigits);
  }
  const Unit* unit = find_unit(units, is_bound && trimmed(text) == "m" ? "M" : trimmed(text));
  uint64_t number = 0;
  if (unit == nullptr || std::from_chars(digits.begin(), digits.end(), number).ec != std::errc() ||
      number > INT64_MAX / unit->factor) {
    return Reading::kNonsense;
  }
  number = number * unit->factor + (is_bound ? fraction_of(unit->factor, fraction) : 0);
  const Reading reading = append(stored, {platform::decimal(number), is_time ? "ns" : ""});
  const bool is_cut = !is_bound && fraction.find_first_not_of('0') != std::string_view::npos;
  return reading == Reading::kExact && is_cut ? Reading::kFractionCut : reading;
}

Reading append_names(std::string_view text, Value& stored) {
  constexpr std::string_view kSeparators = ", \t\r\n";
  std::string_view comma;
  for (take_while(text, kSeparators); !text.empty(); take_while(text, kSeparators)) {
    const std::string_view name(text.data(), std::min(text.find_first_of(kSeparators), text.size()));
    if (!stored.append({comma, name})) return Reading::kTooLong;
    text.remove_prefix(name.size());
    comma = ",";
  }
  return Reading::kExact;
}

Reading append_ranges(std::string_view text, Value& stored) {
  const auto is_number = [](std::string_view word) {
    return !word.empty() && word.size() <= 18 && word.find_first_not_of(kDigits) == std::string_view::npos;
  };
  for (std::string_view comma; !text.empty(); comma = ",") {
    std::string_view range = take_item(text, ',');
    const bool has_end = range.find('-') != std::string_view::npos;
    const std::string_view first = trimmed(take_item(range, '-'));
    const std::string_view last = trimmed(range);
    if (!is_number(first) || (has_end && !is_number(last))) return Reading::kNonsense;
    if (!stored.append({comma, first, has_end ? "-" : "", last})) return Reading::kTooLong;
  }
  return Reading::kExact;
}

Reading append_item(const SettingInfo& entry, std::string_view text, Value& stored) {
  if (text.empty()) return Reading::kExact;
  switch (entry.kind) {
    case Kind::kText: break;
    case Kind::kFileName:
      if (text.find_first_of("/\n\r") != std::string_view::npos) return Reading::kNonsense;
      break;
    case Kind::kSwitch: return append_switch(text, stored);
    case Kind::kStrictSwitch: return append_choice(text, "1|0", stored);
    case Kind::kChoice: return append_choice(text, entry.choices, stored);
    case Kind::kNumber: return append_quantity(text, entry, kNoUnits, stored);
    case Kind::kBytes: return append_quantity(text, entry, kByteUnits, stored);
    case Kind::kTime: return append_quantity(text, entry, kTimeUnits, stored);
    case Kind::kNames: return append_names(text, stored);
    case Kind::kRanges: return append_ranges(text, stored);
  }
  return append(stored, {text});
}

// It must have a unit, since a bare number would be seconds.
bool read_limit(std::string_view text, uint64_t& limit_ns) {
  uint64_t number = 0;
  const std::string_view digits = take_while(text, kDigits);
  if (text.starts_with('.')) text.remove_prefix(1);
  const std::string_view fraction = take_while(text, kDigits);
  const Unit* unit = text.empty() ? nullptr : find_unit(kTimeUnits, trimmed(text));
  if (unit == nullptr || !platform::parse_number(digits, number) || number > INT64_MAX / 4 / unit->factor)
    return false;
  limit_ns = number * unit->factor + fraction_of(unit->factor, fraction);
  return true;
}

}  // namespace

SnapshotRule take_snapshot_rule(std::string_view& list) {
  for (size_t end = 0;; ++end) {
    end = std::min(list.find(',', end), list.size());
    SnapshotRule rule{.text = trimmed({list.data(), end})};
    const bool has_limit = read_limit(trimmed(platform::after_last(rule.text, '>')), rule.limit_ns);
    if (has_limit) rule.name = trimmed(platform::before_last(rule.text, '>'));
    if (has_limit || end == list.size() || rule.text.find_first_of("<([") == std::string_view::npos) {
      list.remove_prefix(std::min(end + 1, list.size()));
      return rule;
    }
  }
}

bool equals_in_any_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, platform::in_lower_case, platform::in_lower_case);
}

std::string_view take_output(std::string_view& list) {
  const auto ends_a_name = [](std::string_view text) {
    const size_t dot =
        text.find_last_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    return text.empty() || (dot < text.size() - 1 && text[dot] == '.' && text[dot + 1] > '9');
  };
  size_t end = list.find(',');
  while (end != std::string_view::npos && !ends_a_name(trimmed({list.data(), end})))
    end = list.find(',', end + 1);
  const std::string_view output(list.data(), std::min(end, list.size()));
  list.remove_prefix(std::min(output.size() + 1, list.size()));
  return trimmed(output);
}

Reading normalise(const SettingInfo& entry, std::string_view text, Value& stored) {
  stored.assign({});
  if (!has_rule(entry, kPerSet)) return append_item(entry, trimmed(text), stored);
  Reading worst = Reading::kExact;
  for (std::string_view separator; !text.empty(); separator = ";") {
    worst = std::max(worst, append(stored, {separator}));
    worst = std::max(worst, append_item(entry, trimmed(take_item(text, ';')), stored));
  }
  return worst;
}

std::string_view expected_form(Kind kind) {
  switch (kind) {
    case Kind::kFileName: return "a file name, not a path";
    case Kind::kSwitch:
    case Kind::kStrictSwitch: return "1 or 0";
    case Kind::kChoice: return "one of ";
    case Kind::kNumber: return "a whole number";
    case Kind::kBytes: return "a size such as 4096, 64K or 32M";
    case Kind::kTime: return "a time such as 500us, 20ms, 3s or 10M";
    case Kind::kRanges: return "numbers and ranges such as 1-3,5";
    default: return "a text";
  }
}

}  // namespace extrae::config
