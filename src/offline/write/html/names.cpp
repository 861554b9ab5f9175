#include "offline/write/html/names.h"

#include <fmt/format.h>

#include "offline/io/text.h"

namespace extrae::writers::html {
namespace {

constexpr size_t kMostBytesOfAttribute = 8000;

}  // namespace

std::string page_text(std::string_view text, size_t most_bytes) {
  std::string clean = io::as_utf8(text);
  if (clean.size() <= most_bytes) return clean;
  size_t end = most_bytes;
  while ((clean[end] & 0xC0) == 0x80) --end;
  return clean.substr(0, end) + "…";
}

uint64_t Names::number_of(model::Label name) {
  const auto [entry, is_new] = numbers_.try_emplace(name);
  if (!is_new) return entry->second;
  const model::Definition* definition = name.definition;
  if (definition == nullptr)
    return entry->second =
               add(Types::kStates, page_text(header_.state_name(static_cast<uint32_t>(name.id))), nullptr);
  const auto source = definition->sources.find(name.id);
  return entry->second = add(
             types_.of(*definition).index,
             page_text(name.text(), definition->kind == model::Definition::Kind::kKey ? kMostBytesOfAttribute
                                                                                      : kMostBytesOfName),
             source != definition->sources.end() ? &source->second : nullptr);
}

uint64_t Names::number_of(uint32_t type, const std::string& text) {
  const auto [entry, is_new] = texts_.try_emplace({type, page_text(text, kMostBytesOfAttribute)});
  if (!is_new) return entry->second;
  constexpr size_t kBytesOfEntry = 100;
  text_bytes_ += 2 * entry->first.second.size() + kBytesOfEntry;
  return entry->second = add(type, entry->first.second, nullptr);
}

uint64_t Names::add(uint32_t type, std::string_view text, const model::SourceLine* source) {
  definitions_.natural(type);
  definitions_.text(text);
  const std::string line = source == nullptr || source->line == 0 ? "" : fmt::format(":{}", source->line);
  definitions_.text(source == nullptr ? "" : page_text(source->file) + line);
  return ++count_;
}

void Names::write(Bytes& bytes) const {
  bytes.natural(count_);
  bytes.append(definitions_);
}

}  // namespace extrae::writers::html
