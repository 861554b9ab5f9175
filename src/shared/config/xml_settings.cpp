// Turns the elements of an extrae.xml into settings, by the paths in the table.

#include "shared/config/settings.h"
#include "shared/config/xml_file.h"
#include "shared/platform/environment.h"
#include "shared/platform/pages.h"

namespace extrae::config {
namespace {

constexpr std::string_view kCounterSet = "counters/cpu/set";

struct Spelling {
  std::string_view older;
  std::string_view newer;
};

constexpr auto kOlderSpellings = std::to_array<Spelling>({
    {"bursts", "burst"},
    {"burst/threshold", "burst@threshold"},
    {"burst/mpi-statistics", "burst@mpi-statistics"},
});

// These ask for what happens anyway, or steer parts of Extrae that have no bearing on our output. Buffers
// outlive any signal, so there is nothing to finalize.
constexpr std::string_view kSignals = "others/finalize-on-signal";
constexpr auto kHarmless = std::to_array<std::string_view>(
    {kSignals, "others/flush-sampling-buffer-at-instrumentation-point", "@home", "@xml-parser-id",
     "openmp@ompt", "merge@tree-fan-out", "merge@joint-states", "merge@sort-addresses", "merge@sort-trace",
     "merge@translate-data-addresses", "merge@remove-files"});

// These are harmless with this value alone.
constexpr auto kHarmlessValues = std::to_array<std::array<std::string_view, 2>>({
    {"merge@stop-at-percentage", "100"},
    {"merge@stop-at-percentage", "0"},
    {"counters/cpu@topdown", "no"},
    {"counters/cpu/set@changeat-globalops", "0"},
    {"burst@omp-statistics", "no"},
    {"burst@omp-summarization", "no"},
    {"@type", "paraver"},
});

// These are recorded unless something says otherwise, as a disabled element does.
constexpr std::array kDefaultCallers{row_of("sampling_caller"), row_of("heap_caller"), row_of("io_caller")};

bool is_switch(const SettingInfo& entry) {
  return entry.kind == Kind::kSwitch || entry.kind == Kind::kStrictSwitch;
}

bool is_harmless(std::string_view path, std::string_view value) {
  const auto is_path = [path](std::string_view known) { return equals_in_any_case(path, known); };
  return std::ranges::any_of(kHarmless, is_path) ||
         std::ranges::any_of(kHarmlessValues, [&](const auto& known) {
           return is_path(known[0]) && equals_in_any_case(value, known[1]);
         });
}

// True if a setting is in this element or below it.
bool leads_to_a_setting(std::string_view path) {
  return std::ranges::any_of(kSettings, [path](const SettingInfo& entry) {
    const std::string_view xml = entry.xml;
    return xml.size() >= path.size() && equals_in_any_case({xml.data(), path.size()}, path) &&
           (xml.size() == path.size() || xml[path.size()] == '/' || xml[path.size()] == '@');
  });
}

const char* find_enabled(const char* const* attributes) {
  for (; *attributes != nullptr; attributes += 2) {
    if (equals_in_any_case(attributes[0], "enabled")) return attributes[1];
  }
  return nullptr;
}

}  // namespace

class XmlSettings final : public XmlVisitor {
 public:
  // False, after saying why, if the file that `settings` names cannot be used.
  static bool read(Settings& settings) {
    auto* reader = platform::create_in_pages<XmlSettings>();
    XmlProblem problem{.reason = "there is no memory to read it"};
    if (reader != nullptr) {
      reader->settings_ = &settings;
      problem = read_xml(settings.xml_path_.c_str(), *reader);
      if (problem.reason.empty() && !reader->has_root_) {
        problem = {"the outermost element is not <trace>", reader->elements_[0].line};
      }
      platform::free_pages(reader, sizeof *reader);
    }
    if (problem.reason.empty()) return true;
    settings.report({settings.xml_path_, problem.line != 0 ? ":" : "",
                     problem.line != 0 ? platform::decimal(problem.line).c_str() : "", ": ", problem.reason,
                     "; this configuration is ignored"});
    return false;
  }

  void open(std::string_view name, const char* const* attributes, uint64_t line) override {
    if (hidden_depth_ > 0) {
      ++hidden_depth_;
      return;
    }
    ++depth_;
    Element& element = current();
    element.line = line;
    element.takes_text = nullptr;
    element.has_too_much_text = false;
    element.text.assign({});
    if (depth_ == 1 ? enter_root(name, attributes) : enter(name, attributes)) {
      read_attributes(attributes);
    } else {
      --depth_;
      hidden_depth_ = 1;
    }
  }

  void add_text(std::string_view piece) override {
    if (hidden_depth_ > 0 || current().takes_text == nullptr) return;
    Element& element = current();
    // Padding does not count against the limit.
    if (element.text.empty()) piece.remove_prefix(trimmed(piece).data() - piece.data());
    const std::string_view words(piece.data(), piece.find_last_not_of(" \t\r\n") + 1);
    if (!element.text.append({words})) element.has_too_much_text = true;
    piece.remove_prefix(words.size());
    element.text.append({piece});
  }

  void close() override {
    if (hidden_depth_ > 0) {
      --hidden_depth_;
      return;
    }
    const Element& element = current();
    if (element.has_too_much_text) {
      settings_->report({"ignoring ", subject({}), ": it is longer than 4095 bytes"});
    } else if (element.takes_text != nullptr) {
      store(*element.takes_text, substituted(element.text), {});
    }
    --depth_;
  }

 private:
  using XmlPath = platform::FixedText<128>;
  struct Element {
    XmlPath path;  // from below the root
    uint64_t line = 0;
    const SettingInfo* takes_text = nullptr;
    bool has_too_much_text = false;
    Value text;
  };

  bool enter_root(std::string_view name, const char* const* attributes) {
    has_root_ = equals_in_any_case(name, "trace");
    if (!has_root_) return false;
    const char* enabled = find_enabled(attributes);
    if (enabled == nullptr) settings_->report({subject({}), " lacks enabled=\"yes\", so it is off"});
    const bool is_enabled = enabled != nullptr && is_yes(substituted(enabled), "enabled");
    settings_->keep(Setting::kOn, Origin::kXml, is_enabled ? "1" : "0");
    for (const SettingInfo& entry : kSettings) {
      if (has_rule(entry, kInverted)) settings_->keep(setting_of(entry), Origin::kXml, "1");
    }
    return is_enabled;
  }

  bool enter(std::string_view name, const char* const* attributes) {
    Element& element = current();
    element.path.assign({elements_[depth_ - 2].path, depth_ > 2 ? "/" : "", name});
    for (const Spelling& spelling : kOlderSpellings) {
      if (equals_in_any_case(element.path, spelling.older)) element.path.assign({spelling.newer});
    }
    const bool is_known = leads_to_a_setting(element.path) || is_harmless(element.path, {});
    const char* enabled = find_enabled(attributes);
    if (enabled == nullptr) {
      ignore(name, {}, is_known ? " with no enabled=\"yes\"" : "");
      return false;
    }
    const bool is_enabled = is_yes(substituted(enabled), "enabled");
    if (is_enabled && !is_known) ignore(name, {});
    if (is_enabled && equals_in_any_case(element.path, kCounterSet)) ++counter_sets_;
    for (const SettingInfo& entry : kSettings) {
      if (!equals_in_any_case(entry.xml, element.path)) continue;
      if (is_switch(entry)) {
        store(entry, is_enabled != has_rule(entry, kInverted) ? "1" : "0", {});
      } else {
        element.takes_text = &entry;
      }
    }
    if (!is_enabled) turn_off_callers(element.path);
    return is_enabled && is_known;
  }

  void turn_off_callers(std::string_view path) {
    for (const uint8_t row : kDefaultCallers) {
      if (equals_in_any_case(path, "callers") || equals_in_any_case(path, kSettings[row].xml))
        settings_->keep(static_cast<Setting>(row), Origin::kXml, "0");
    }
  }

  void read_attributes(const char* const* attributes) {
    if (equals_in_any_case(current().path, kSignals)) return;
    for (XmlPath path; *attributes != nullptr; attributes += 2) {
      const std::string_view name = attributes[0];
      path.assign({current().path, "@", name});
      if (equals_in_any_case(name, "enabled") || is_harmless(path, trimmed(attributes[1]))) continue;
      const std::string_view value = substituted(attributes[1]);
      if (value.empty() || is_harmless(path, value)) continue;
      const auto* entry = std::ranges::find_if(
          kSettings, [&](const SettingInfo& candidate) { return equals_in_any_case(candidate.xml, path); });
      if (entry == kSettings.end()) {
        ignore({}, name);
      } else if (!is_switch(*entry) || equals_in_any_case(value, "yes") || equals_in_any_case(value, "no")) {
        store(*entry, value, name);
      } else {
        settings_->report({"ignoring ", subject(name), "=", value, ": it must be yes or no"});
      }
    }
  }

  // A value that is all "$NAME$" stands for that variable.
  std::string_view substituted(std::string_view value) {
    value = trimmed(value);
    if (value.size() < 3 || !value.starts_with('$') || value.find('$', 1) != value.size() - 1) return value;
    list_.assign({{value.data() + 1, value.size() - 2}});
    const std::string_view replacement = trimmed(platform::variable(list_.c_str()));
    if (replacement.empty()) settings_->report({subject({}), " uses ", value, ", which is not set"});
    return replacement;
  }

  bool is_yes(std::string_view value, std::string_view attribute) {
    if (equals_in_any_case(value, "yes")) return true;
    if (!value.empty() && !equals_in_any_case(value, "no")) {
      settings_->report({subject(attribute), "=", value, " counts as no: only yes turns it on"});
    }
    return false;
  }

  void store(const SettingInfo& entry, std::string_view value, std::string_view attribute) {
    if (value.empty() || !settings_->accept(entry, value, subject(attribute))) return;
    bool fits = list_.assign({});
    if (has_rule(entry, kPerSet)) {
      std::string_view earlier = settings_->values_.find(setting_of(entry), Origin::kXml).value_or("");
      for (size_t set = 1; set < counter_sets_ && fits; ++set)
        fits = list_.append({take_item(earlier, ';'), ";"});
    }
    if (fits && list_.append({settings_->scratch_})) {
      settings_->keep(setting_of(entry), Origin::kXml, list_);
    } else {
      settings_->report({"ignoring ", subject(attribute), ": the sets together are longer than 4095 bytes"});
    }
  }

  void ignore(std::string_view name, std::string_view attribute, std::string_view remark = {}) {
    mention(settings_->ignored_xml_, {name.empty() ? "" : "<", name, name.empty() ? "" : ">", attribute,
                                      remark, " (line ", platform::decimal(current().line), ")"});
  }

  // "FILE:LINE: <element> attribute"
  std::string_view subject(std::string_view attribute) {
    const std::string_view name = depth_ == 1 ? "trace" : platform::after_last(current().path, '/');
    subject_.assign({settings_->xml_path_, ":", platform::decimal(current().line), ": <", name, ">",
                     attribute.empty() ? "" : " ", attribute});
    return subject_;
  }

  Element& current() { return elements_[depth_ - 1]; }

  Settings* settings_ = nullptr;
  bool has_root_ = false;
  size_t depth_ = 0;
  size_t hidden_depth_ = 0;  // of open elements from the outermost disabled one on
  size_t counter_sets_ = 0;
  platform::FixedText<4096 + 256> subject_;
  Value list_;
  std::array<Element, kDeepestXmlNesting> elements_;
};

bool Settings::read_xml_file() { return XmlSettings::read(*this); }

}  // namespace extrae::config
