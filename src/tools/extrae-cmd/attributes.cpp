#include "tools/extrae-cmd/attributes.h"

#include <array>
#include <charconv>
#include <cmath>

#include "shared/format/attributes.h"
#include "shared/format/checksum.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/payloads.h"

namespace extrae::shell {
namespace {

std::string as_shown(int64_t number) { return std::to_string(number); }

// As the tables write it.
std::string as_shown(double number) {
  const bool is_fixed = std::abs(number) >= 1e-4 && std::abs(number) < 1e16;
  const auto form = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, form).ptr};
}

template <typename Number>
std::optional<Number> exact_number(std::string_view text) {
  Number number{};
  std::from_chars(text.begin(), text.end(), number);
  return as_shown(number) == text ? std::optional(number) : std::nullopt;
}

// Calls share no table of keys, so the number follows from the name.
format::Key key_of(std::string_view name) {
  return {static_cast<uint32_t>(format::hash(name) % (UINT32_MAX - format::kFirstProgramKey)) +
          format::kFirstProgramKey};
}

Record record_of(const format::Key& key, const Attribute& attribute) {
  using format::Tag;
  if (const auto* number = std::get_if<int64_t>(&attribute.value)) {
    return {Tag::kIntegerAttribute, key.key, format::bytes_of(*number)};
  }
  if (const auto* number = std::get_if<double>(&attribute.value)) {
    return {Tag::kRealAttribute, key.key, format::bytes_of(*number)};
  }
  return {Tag::kTextAttribute, 0, format::bytes_of(key), std::get<std::string_view>(attribute.value)};
}

}  // namespace

Attribute parse_attribute(std::string_view word) {
  const size_t equals = word.find('=');
  const bool is_text = word.substr(0, equals).ends_with(':');
  const std::string_view key =
      platform::cut_to(word.substr(0, equals - (is_text ? 1 : 0)), format::kMaxTextSize);
  const std::string_view text = platform::cut_to(word.substr(equals + 1), format::kMaxTextSize);
  if (is_text) return {key, text};
  if (const std::optional number = exact_number<int64_t>(text)) return {key, *number};
  // Without a point it is inf, nan, -0, a whole number that does not fit, or an id such as 1e+20.
  const std::optional real =
      text.find('.') != std::string_view::npos ? exact_number<double>(text) : std::nullopt;
  return real ? Attribute{key, *real} : Attribute{key, text};
}

void add_attributes(ScriptRecording& recording, const AttributeTarget& target,
                    std::span<const Attribute> attributes) {
  for (const Attribute& attribute : attributes) {
    const format::Key key = key_of(attribute.key);
    recording.define({format::Tag::kKey, 0, format::bytes_of(key), attribute.key});
    const Record record = record_of(key, attribute);
    recording.add_beside(target.row, target.wrapper ? Wrapped(*target.wrapper, record).record() : record);
  }
}

}  // namespace extrae::shell
