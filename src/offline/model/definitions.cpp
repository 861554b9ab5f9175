#include "offline/model/definitions.h"

#include <algorithm>

namespace extrae::model {

std::string Definition::label(int64_t label_id) const {
  const auto found = labels.find(label_id);
  return found != labels.end() ? found->second : name + " " + std::to_string(label_id);
}

const SourceLine* Region::source() const {
  const auto found = category->sources.find(id);
  return found != category->sources.end() ? &found->second : nullptr;
}

const Role& Region::role() const {
  const auto found = category->roles.find(id);
  return found != category->roles.end() ? found->second : category->role;
}

size_t add_attribute(std::vector<Attribute>& attributes, Attribute attribute) {
  const Key& key = *attribute.key;
  const auto is_replaced = [&](const Attribute& other) {
    return other.key->replaces && other.key->meaning == key.meaning && other.key->name == key.name;
  };
  const auto replaced = key.replaces ? std::ranges::find_if(attributes, is_replaced) : attributes.end();
  const auto index = static_cast<size_t>(replaced - attributes.begin());
  if (replaced != attributes.end()) attributes.erase(replaced);
  attributes.push_back(std::move(attribute));
  return index;
}

}  // namespace extrae::model
