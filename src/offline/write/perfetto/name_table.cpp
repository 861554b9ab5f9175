#include "offline/write/perfetto/name_table.h"

namespace extrae::writers::perfetto {

NameId NameTable::add(const model::Label& name) {
  constexpr size_t kMostNames = 65536;
  if (names_.size() == kMostNames) {
    names_.clear();
    labels_.clear();
    keys_.clear();
    packets_.forget_names();
  }
  if (name.definition == nullptr)
    return names_[name] = packets_.add_name(header_.state_name(static_cast<uint32_t>(name.id)));
  const model::Region region{static_cast<const model::Category*>(name.definition), name.id};
  return names_[name] = packets_.add_name(region.name(), region.source());
}

std::span<const Argument> NameTable::arguments_for(model::Attributes attributes) {
  arguments_.clear();
  for (const auto& [key, value] : attributes) {
    const auto [name, is_new_key] = keys_.try_emplace(key);
    if (is_new_key)
      name->second =
          packets_.add_argument_name(key->identifier.empty() ? key->name_with_unit() : key->identifier);
    Argument& argument = arguments_.emplace_back(Argument{name->second, int64_t{0}});
    if (const auto* integer = std::get_if<int64_t>(&value)) {
      argument.value = *integer;
      if (key->decimals > 0) argument.value = key->real(*integer);
    } else if (const auto* real = std::get_if<double>(&value)) {
      argument.value = *real;
    } else if (const auto* label = std::get_if<model::Label>(&value)) {
      const auto [text, is_new_label] = labels_.try_emplace(*label);
      if (is_new_label) text->second = packets_.add_argument_text(label->text());
      argument.value = text->second;
    } else {
      argument.value = std::string_view(std::get<std::string>(value));
    }
  }
  return arguments_;
}

}  // namespace extrae::writers::perfetto
