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
  const auto [entry, is_new] = numbers_.try_emplace(name);
  if (!is_new) return entry->second;
  const model::Definition* definition = styles_.all()[name.style].definition;
  if (definition == nullptr)
    return entry->second = add(name.style, header_.state_name(static_cast<uint32_t>(name.value)), nullptr);
  const auto source = definition->sources.find(name.value);
  return entry->second = add(name.style, definition->label(name.value),
                             source != definition->sources.end() ? &source->second : nullptr);
}

uint64_t Names::number_of(uint32_t style, const std::string& text) {
  const auto [entry, is_new] = texts_.try_emplace({style, page_text(text)});
  if (!is_new) return entry->second;
  constexpr size_t kBytesOfEntry = 100;
  text_bytes_ += 2 * entry->first.second.size() + kBytesOfEntry;
  return entry->second = add(style, text, nullptr);
}

uint64_t Names::add(uint32_t style, std::string_view text, const model::SourceLine* source) {
  definitions_.natural(style);
  definitions_.text(page_text(text));
  if (source == nullptr) {
    definitions_.text("");
  } else {
    definitions_.text(page_text(source->file) + (source->line == 0 ? "" : fmt::format(":{}", source->line)));
  }
  return ++count_;
}

void Names::write(Bytes& bytes) const {
  bytes.natural(count_);
  bytes.append(definitions_);
}

}  // namespace extrae::writers::html
