// What --where asks of a call's attributes.
#pragma once

#include <compare>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "offline/analyse/attributes/attribute_text.h"
#include "offline/analyse/attributes/inheritance.h"

namespace extrae::filter {

class Condition {
 public:
  // "id=42", "sql!=*orders*", "rows>=100", or only a key. Throws Refusal.
  explicit Condition(std::string_view text);

  const std::string& key() const { return key_; }
  bool is_met_by(const attributes::Value& value) const;

 private:
  bool equals(const attributes::Value& value) const;
  std::partial_ordering compared(const attributes::Value& value) const;

  std::string key_;
  std::string relation_;
  std::string text_;
  bool is_pattern_ = true;
  std::optional<attributes::Value> number_;
};

// A call meets a condition with an attribute of its own, or of any call or span that it belongs to. Sets of
// conditions are bits.
class Conditions {
 public:
  // It replays the trace. Throws Refusal, and NothingLeft if nothing meets one of them.
  Conditions(const std::vector<std::string>& texts, model::Trace& trace);

  const attributes::Inheritance& inheritance() const { return *inheritance_; }
  uint64_t met_by(model::Region region, model::Attributes all) const;
  bool are_all(uint64_t met) const { return met == (uint64_t{1} << conditions_.size()) - 1; }

 private:
  std::vector<Condition> conditions_;
  std::unique_ptr<attributes::Inheritance> inheritance_;
};

}  // namespace extrae::filter
