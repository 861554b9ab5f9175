#include "offline/analyse/attributes/attribute_text.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>

#include "offline/io/text.h"
#include "shared/platform/unicode.h"

namespace extrae::attributes {
namespace {

// Each of the first is written as a backslash and the second.
constexpr std::string_view kEscaped = "\"\\\n\r\t";
constexpr std::string_view kEscapes = "\"\\nrt";

bool reads_as_number(std::string_view text) {
  double number = 0;
  return std::from_chars(text.data(), text.data() + text.size(), number).ptr == text.data() + text.size();
}

// In quotes if it could be taken for a number, or for more or less than one word.
std::string as_word(std::string_view text) {
  std::string word;
  bool needs_quotes = reads_as_number(text);
  while (!text.empty()) {
    const platform::Character character = platform::take_character(text);
    const char32_t code = character.code.value_or(U'?');
    const size_t escape = code < 0x80 ? kEscaped.find(static_cast<char>(code)) : std::string_view::npos;
    if (escape != std::string_view::npos) {
      word += {'\\', kEscapes[escape]};
    } else if (io::is_control(code)) {
      word += fmt::format("\\u{:04x}", static_cast<uint32_t>(code));
    } else {
      word += character.bytes;
    }
    needs_quotes = needs_quotes || escape != std::string_view::npos || io::is_control(code) || code == ' ' ||
                   code == '=' || code == '\'';
  }
  return needs_quotes ? '"' + word + '"' : word;
}

}  // namespace

Value value_of(const model::Attribute& attribute) {
  if (const auto* integer = std::get_if<int64_t>(&attribute.value))
    return attribute.key->decimals == 0 ? Value(*integer) : Value(attribute.key->real(*integer));
  if (const auto* real = std::get_if<double>(&attribute.value)) return *real;
  if (const auto* label = std::get_if<model::Label>(&attribute.value)) return label->text();
  return std::get<std::string>(attribute.value);
}

std::string plain_text(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::vector<model::Attribute> descriptions_among(model::Attributes all) {
  std::vector<model::Attribute> chosen;
  for (const model::Attribute& attribute : all) {
    if (describes_call(*attribute.key)) chosen.push_back(attribute);
  }
  return chosen;
}

void append_pairs(model::Attributes all, std::string_view owner, std::string& text) {
  const std::string prefix = owner.empty() ? "" : std::string(owner) + ".";
  for (const model::Attribute& attribute : all) {
    const model::Key::Meaning meaning = attribute.key->meaning;
    if (meaning == model::Key::Meaning::kFiber || meaning == model::Key::Meaning::kQueuedTime) continue;
    const Value value = value_of(attribute);
    const auto* words = std::get_if<std::string>(&value);
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", as_word(prefix + name_of(*attribute.key)),
                        words != nullptr ? as_word(*words) : plain_text(value));
  }
}

std::optional<std::string> unquoted(std::string_view text) {
  if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::nullopt;
  text = text.substr(1, text.size() - 2);
  std::string plain;
  for (size_t index = 0; index < text.size(); ++index) {
    const std::string_view rest = text.substr(index + 1);
    const size_t escape =
        text[index] == '\\' && !rest.empty() ? kEscapes.find(rest[0]) : std::string_view::npos;
    unsigned char code = 0;
    if (escape != std::string_view::npos) {
      plain += kEscaped[escape];
      ++index;
    } else if (text[index] == '\\' && rest.starts_with("u00") && rest.size() >= 5 &&
               std::from_chars(&rest[3], &rest[4] + 1, code, 16).ptr == &rest[4] + 1) {
      if (code >= 0x80) plain += '\xC2';
      plain += static_cast<char>(code);
      index += 5;
    } else {
      plain += text[index];
    }
  }
  return plain;
}

const model::Attribute* find_named(model::Region region, model::Attributes all, std::string_view name) {
  for (const model::Attribute& attribute : all | std::views::reverse) {
    const std::string& own = name_of(*attribute.key);
    if (name == own || name == attribute.key->name) return &attribute;
    if (name.ends_with(own) && name == region.name() + "." + own) return &attribute;
  }
  return nullptr;
}

std::string KnownNames::lack_of(std::string_view name, std::string_view subject) const {
  constexpr size_t kMostListed = 40;
  std::set<std::string> names;
  for (const model::Key* key : keys_) {
    if (describes_call(*key)) names.insert(as_word(name_of(*key)));
  }
  std::string text = fmt::format("no {} has the attribute '{}'; ", subject, name);
  if (names.empty()) return text + "none has any";
  text += "there are:";
  size_t listed = 0;
  for (const std::string& known : names) {
    if (listed++ == kMostListed) return text + fmt::format(" and {} more", names.size() - kMostListed);
    text += (listed == 1 ? " " : ", ") + known;
  }
  return text;
}

}  // namespace extrae::attributes
