#include "offline/analyse/filter/conditions.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <charconv>

#include "offline/analyse/filter/choice.h"
#include "offline/io/text.h"

namespace extrae::filter {
namespace {

template <typename Number>
std::optional<attributes::Value> parsed_as(std::string_view text) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<attributes::Value> number_in(std::string_view text) {
  const std::optional<attributes::Value> integer = parsed_as<int64_t>(text);
  return integer ? integer : parsed_as<double>(text);
}

// A double has too few digits for an id.
long double widened(const attributes::Value& number) {
  const auto* integer = std::get_if<int64_t>(&number);
  return integer != nullptr ? static_cast<long double>(*integer) : std::get<double>(number);
}

}  // namespace

Condition::Condition(std::string_view text) {
  const size_t start = std::min(text.find_first_of("=<>"), text.size());
  const size_t begin = start > 0 && text.substr(start - 1).starts_with("!=") ? start - 1 : start;
  size_t end = std::min(start + 1, text.size());
  if (begin == start && text.substr(end).starts_with('=')) ++end;
  const std::string_view key = io::trimmed(text.substr(0, begin));
  const std::string_view value = io::trimmed(text.substr(end));
  const std::optional<std::string> exact = attributes::unquoted(value);
  key_ = attributes::unquoted(key).value_or(std::string(key));
  relation_ = text.substr(begin, end - begin);
  text_ = exact.value_or(std::string(value));
  is_pattern_ = !exact;
  if (!exact) number_ = number_in(value);
  if (key_.empty() || (value.empty() && relation_.find_first_of("<>") != std::string::npos)) {
    throw Refusal(fmt::format(
        "--where takes a key and a value, such as id=42, 'rows>100' or 'sql=*orders*', not '{}'", text));
  }
}

bool Condition::equals(const attributes::Value& value) const {
  const bool is_text = std::holds_alternative<std::string>(value);
  if (!is_text && number_) return widened(value) == widened(*number_);
  const std::string text = attributes::plain_text(value);
  // A text that is pasted from a report may have brackets in it.
  return text == text_ || (is_pattern_ && fnmatch(text_.c_str(), text.c_str(), 0) == 0);
}

std::partial_ordering Condition::compared(const attributes::Value& value) const {
  const auto* text = std::get_if<std::string>(&value);
  if (!number_) return text != nullptr ? *text <=> text_ : std::partial_ordering::unordered;
  const std::optional<attributes::Value> number = text != nullptr ? number_in(*text) : value;
  return number ? widened(*number) <=> widened(*number_) : std::partial_ordering::unordered;
}

bool Condition::is_met_by(const attributes::Value& value) const {
  if (relation_.empty()) return true;
  if (relation_[0] == '=') return equals(value);
  if (relation_[0] == '!') return !equals(value);
  const std::partial_ordering order = compared(value);
  if (std::is_eq(order)) return relation_.ends_with('=');
  return relation_[0] == '<' ? std::is_lt(order) : std::is_gt(order);
}

Conditions::Conditions(const std::vector<std::string>& texts, model::Trace& trace) {
  constexpr size_t kMostConditions = 63;
  if (texts.size() > kMostConditions)
    throw Refusal(fmt::format("--where may come {} times", kMostConditions));
  for (const std::string& text : texts) conditions_.emplace_back(text);

  attributes::KnownNames names;
  uint64_t with_key = 0;
  uint64_t ever_met = 0;
  const auto evaluate = [&](model::Region region, model::Attributes all, bool /*is_instant*/) {
    if (!are_all(with_key)) {
      names.add(all);
      for (size_t index = 0; index < conditions_.size(); ++index) {
        if (attributes::find_named(region, all, conditions_[index].key()) != nullptr)
          with_key |= uint64_t{1} << index;
      }
    }
    const uint64_t met = met_by(region, all);
    ever_met |= met;
    return met;
  };
  inheritance_ = std::make_unique<attributes::Inheritance>(
      trace, evaluate, [](uint64_t own, uint64_t inherited) { return own | inherited; });
  for (size_t index = 0; index < conditions_.size(); ++index) {
    if ((with_key >> index & 1) == 0)
      throw NothingLeft(names.lack_of(conditions_[index].key(), "call or mark"));
    if ((ever_met >> index & 1) == 0)
      throw NothingLeft(fmt::format("no call or mark matches '{}'", texts[index]));
  }
}

uint64_t Conditions::met_by(model::Region region, model::Attributes all) const {
  uint64_t met = 0;
  for (size_t index = 0; index < conditions_.size(); ++index) {
    const model::Attribute* attribute = attributes::find_named(region, all, conditions_[index].key());
    if (attribute != nullptr && conditions_[index].is_met_by(attributes::value_of(*attribute)))
      met |= uint64_t{1} << index;
  }
  return met;
}

}  // namespace extrae::filter
