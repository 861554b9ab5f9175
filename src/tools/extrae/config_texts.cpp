#include "tools/extrae/config_texts.h"

#include <fmt/format.h>

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "offline/io/text.h"
#include "shared/config/absent_modules.h"
#include "shared/config/values.h"

namespace extrae::cli {
namespace {

using config::Kind;
using config::SettingInfo;

struct Multiple {
  std::string_view suffix;
  uint64_t factor;
};

constexpr auto kTimeUnits =
    std::to_array<Multiple>({{"M", 60'000'000'000}, {"s", 1'000'000'000}, {"ms", 1'000'000}, {"us", 1000}});
constexpr auto kByteUnits = std::to_array<Multiple>({{"G", 1U << 30}, {"M", 1U << 20}, {"K", 1U << 10}});

std::string in_largest_unit(std::string_view stored, std::span<const Multiple> units) {
  const uint64_t number = config::number_in(stored);
  for (const Multiple& unit : units) {
    if (number != 0 && number % unit.factor == 0)
      return fmt::format("{}{}", number / unit.factor, unit.suffix);
  }
  return std::string(stored);
}

struct Element {
  std::string name;
  std::vector<const SettingInfo*> settings{};  // in its attributes, its text or its `enabled`
  std::vector<Element> children{};
};

Element& element_at(Element& root, std::string_view path) {
  Element* element = &root;
  while (!path.empty()) {
    const std::string name(config::take_item(path, '/'));
    const auto found = std::ranges::find(element->children, name, &Element::name);
    element = found != element->children.end() ? &*found : &element->children.emplace_back(Element{name});
  }
  return *element;
}

std::string_view attribute_of(const SettingInfo& entry) {
  std::string_view path = entry.xml;
  config::take_item(path, '@');
  return path;
}

std::string xml_default(const SettingInfo& entry) {
  if (entry.kind != Kind::kSwitch) return readable_value(entry, entry.default_value);
  return entry.default_value == "1" ? "yes" : "no";
}

// A comment cannot hold two hyphens in a row.
std::string as_comment(std::string_view meaning) {
  std::string text = io::replaced(meaning, '`', "");
  for (size_t place = text.find("--"); place != std::string::npos; place = text.find("--"))
    text.erase(place, 1);
  return text;
}

bool is_on_by_default(const SettingInfo& entry) {
  // Disabled, such an element would turn off the callers that are recorded by default.
  if (entry.xml.starts_with("callers/")) return true;
  return entry.kind == Kind::kSwitch && (entry.default_value == "1") != has_rule(entry, config::kInverted);
}

// Such an element is on if it is absent and its module is loaded. Present, it would ask for the module.
bool needs_module(const SettingInfo* entry) {
  return entry->default_value == "1" &&
         std::ranges::count(config::kPreloadedModules, entry->name, &config::PreloadedModule::setting) > 0;
}

// NOLINTNEXTLINE(misc-no-recursion): it is as deep as the table's paths.
std::string write_element(const Element& element, const std::string& indent,
                          std::string* outer_comments = nullptr) {
  const bool is_commented_out = std::ranges::any_of(element.settings, needs_module);
  std::string comments;
  std::string attributes;
  std::string text;
  bool is_enabled = true;
  for (const SettingInfo* entry : element.settings) {
    const std::string_view attribute = attribute_of(*entry);
    if (attribute == "enabled") continue;
    comments += fmt::format("{}<!-- {}{}{}. -->\n", indent, attribute, attribute.empty() ? "" : ": ",
                            as_comment(config::meaning_of(*entry)));
    if (!attribute.empty()) {
      attributes += fmt::format(R"( {}="{}")", attribute, xml_default(*entry));
    } else if (entry->kind != Kind::kSwitch) {
      text = xml_default(*entry);
    }
    is_enabled = is_enabled && (!attribute.empty() || element.name == "merge" || is_on_by_default(*entry));
  }
  // Comments do not nest, so those from inside go before the element.
  if (outer_comments != nullptr) *outer_comments += std::exchange(comments, {});
  for (const Element& child : element.children)
    text += "\n" + write_element(child, indent + "  ", is_commented_out ? &comments : outer_comments);
  if (!element.children.empty()) text += indent;
  const std::string tags = fmt::format(R"(<{0} enabled="{1}"{2}>{3}</{0}>)", element.name,
                                       is_enabled ? "yes" : "no", attributes, text);
  return comments + indent + (is_commented_out ? "<!-- " + tags + " -->" : tags) + "\n";
}

std::string in_code(std::string_view text) { return text.empty() ? "" : fmt::format("`{}`", text); }

std::string form_of(const SettingInfo& entry) {
  static const std::map<Kind, std::string> forms{
      {Kind::kText, "text"},     {Kind::kFileName, "name"}, {Kind::kSwitch, "switch"},
      {Kind::kNumber, "number"}, {Kind::kBytes, "size"},    {Kind::kStrictSwitch, "`1`, `0`"},
      {Kind::kTime, "time"},     {Kind::kNames, "names"},   {Kind::kRanges, "ranges"}};
  return entry.kind == Kind::kChoice ? in_code(io::replaced(entry.choices, '|', "`, `"))
                                     : forms.at(entry.kind);
}

}  // namespace

std::string readable_value(const SettingInfo& entry, std::string_view stored) {
  if (has_rule(entry, config::kPerSet)) return std::string(stored);
  if (entry.kind == Kind::kTime) return in_largest_unit(stored, kTimeUnits);
  return entry.kind == Kind::kBytes ? in_largest_unit(stored, kByteUnits) : std::string(stored);
}

std::string starter_xml() {
  Element root{"trace"};
  for (const SettingInfo& entry : config::kSettings) {
    if (entry.xml.empty()) continue;
    element_at(root, entry.xml.substr(0, entry.xml.find('@'))).settings.push_back(&entry);
  }
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<!-- Use it with EXTRAE_CONFIG_FILE, and see what it says with: extrae config FILE
     An element counts only if it and all around it have enabled="yes". An empty value is the default.
     A value that is all $NAME$ comes from that variable. Times look like 500us, 20ms, 3s or 10M. -->
)" + write_element(root, "");
}

std::string reference_tables() {
  std::string page;
  for (const SettingInfo& entry : config::kSettings) {
    const config::Topic& topic = topic_of(entry);
    if (&entry == &config::kSettings[topic.first_row]) {
      page += fmt::format(
          "\n### {}\n\n| Variable | In the XML | Value | Default | Meaning |\n|---|---|---|---|---|\n",
          topic.title);
    }
    page += fmt::format("| `{}`{} | {}{} | {} | {} | {} |\n", entry.variable,
                        has_rule(entry, config::kXmlDecides) ? " †" : "",
                        has_rule(entry, config::kInverted) ? "not " : "", in_code(entry.xml), form_of(entry),
                        in_code(readable_value(entry, entry.default_value)), config::meaning_of(entry));
  }
  return page;
}

}  // namespace extrae::cli
