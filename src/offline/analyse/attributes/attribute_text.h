// Attributes as users name, read and type them. Several keys may have one name.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "offline/model/definitions.h"

namespace extrae::attributes {

using Value = std::variant<int64_t, double, std::string>;

inline const std::string& name_of(const model::Key& key) {
  return key.identifier.empty() ? key.name : key.identifier;
}

// Whether it tells one call from another, as a place in the code or the number of a span does not.
inline bool describes_call(const model::Key& key) {
  using enum model::Key::Meaning;
  const model::Key::Meaning meaning = key.meaning;
  return meaning != kLine && meaning != kCaller && meaning != kCallerLine && meaning != kSpan &&
         meaning != kForSpan && key.origin != model::Origin::kTracer;
}

Value value_of(const model::Attribute& attribute);
// A number has all its digits.
std::string plain_text(const Value& value);

// Those that describe the call.
std::vector<model::Attribute> descriptions_among(model::Attributes all);

// As in `id=7 sql="select 1"`, after what `text` has. With an owner, as in `request.id=7`. It leaves out the
// fiber, which stands for the thread, and the time queued.
void append_pairs(model::Attributes all, std::string_view owner, std::string& text);
// The text that append_pairs gives in quotes. Nothing if it is not in quotes.
std::optional<std::string> unquoted(std::string_view text);

// The name may have the region's in front, as in "request.id". Null if there is none.
const model::Attribute* find_named(model::Region region, model::Attributes all, std::string_view name);

// For the message about a name that a trace lacks.
class KnownNames {
 public:
  void add(model::Attributes all) {
    for (const model::Attribute& attribute : all) keys_.insert(attribute.key);
  }
  // "no call has the attribute 'x'; there are id, sql"
  std::string lack_of(std::string_view name, std::string_view subject) const;

 private:
  std::set<const model::Key*> keys_;
};

}  // namespace extrae::attributes
