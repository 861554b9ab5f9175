// Turns the elements of an extrae.xml into settings, by the paths in the table.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "shared/config/settings.h"
#include "shared/config/xml_file.h"

namespace extrae::config {

class XmlSettings final : public XmlVisitor {
 public:
  // Reads the file that `settings` names. False, after saying why, if it cannot be used.
  static bool read(Settings& settings);

  void open(std::string_view name, const char* const* attributes, uint64_t line) override;
  void add_text(std::string_view piece) override;
  void close() override;

 private:
  using XmlPath = platform::FixedText<128>;
  struct Element {
    XmlPath path;  // from below the root
    uint64_t line = 0;
    const SettingInfo* takes_text = nullptr;
    bool has_too_much_text = false;
    Value text;
  };

  bool enter_root(std::string_view name, const char* const* attributes);
  bool enter(std::string_view name, const char* const* attributes);
  void read_attributes(const char* const* attributes);
  std::string_view substituted(std::string_view value);
  bool is_yes(std::string_view value, std::string_view attribute);
  void store(const SettingInfo& entry, std::string_view value, std::string_view attribute);
  void ignore(std::string_view name, std::string_view attribute, std::string_view remark = {});
  // "FILE:LINE: <element> attribute"
  std::string_view subject(std::string_view attribute);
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

}  // namespace extrae::config
