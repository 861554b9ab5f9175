#include "offline/write/html/names.h"

#include <fmt/format.h>

#include "offline/io/text.h"

namespace extrae::writers::html {

std::string page_text(std::string_view text, size_t most_bytes) {
  std::string clean = io::as_utf8(text);
  if (clean.size() <= most_bytes) return clean;
  size_t end = most_bytes;
  while ((clean[end] & 0xC0) == 0x80) --end;
  return clean.substr(0, end) + "…";
}

uint64_t Names::number_of(Name name) {
  const auto [entry, is_new] = numbers_.try_emplace(name, numbers_.size() + 1);
  if (!is_new) return entry->second;
  const bool is_state = name.style == Styles::kStates;
  const uint32_t type = styles_.all()[name.style].type;
  const model::SourceLine* source = is_state ? nullptr : presentation_.source_of(type, name.value);
  definitions_.natural(name.style);
  definitions_.text(page_text(is_state ? presentation_.state_name(static_cast<uint32_t>(name.value))
                                       : presentation_.value_name(type, name.value)));
  if (source == nullptr) {
    definitions_.text("");
  } else {
    definitions_.text(page_text(source->file) + (source->line == 0 ? "" : fmt::format(":{}", source->line)));
  }
  return entry->second;
}

void Names::write(Bytes& bytes) const {
  bytes.natural(numbers_.size());
  bytes.append(definitions_);
}

}  // namespace extrae::writers::html
