#include "offline/read/chrome/argument_file.h"

#include <algorithm>

#include "offline/read/chrome/numbers.h"

namespace extrae::readers::chrome {
namespace {

// The text follows it.
struct StoredArgument {
  uint16_t key;
  uint16_t is_last;
  uint32_t size;
};
static_assert(kMostKeys <= UINT16_MAX);

}  // namespace

uint64_t ArgumentFile::add(std::span<const Argument> arguments, Definitions& definitions) {
  if (const size_t whole = tail_.size() / kBlockSize * kBlockSize; whole >= 256 * kBlockSize) {
    file_size_ = file_.append(std::as_bytes(std::span(tail_).first(whole))) + whole;
    tail_.erase(0, whole);
  }
  const size_t first = tail_.size();
  size_t last = first;
  for (const Argument& argument : arguments) {
    const std::optional<uint32_t> key = definitions.add_key(argument.key, argument.type);
    if (!key) continue;
    const StoredArgument stored{static_cast<uint16_t>(*key), 0, static_cast<uint32_t>(argument.text.size())};
    last = tail_.size();
    tail_.append(reinterpret_cast<const char*>(&stored), sizeof stored).append(argument.text);
  }
  if (tail_.size() == first) return 0;
  tail_[last + offsetof(StoredArgument, is_last)] = 1;
  return file_size_ + first;
}

void ArgumentFile::copy(uint64_t& place, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    std::string_view stored;
    if (place >= file_size_) {
      stored = std::string_view(tail_).substr(place - file_size_);
    } else {
      const uint64_t number = place / kBlockSize;
      Block& block = cache_[number % cache_.size()];
      if (block.number != number) {
        block.bytes.resize(kBlockSize);
        file_.read(number * kBlockSize, std::as_writable_bytes(std::span(block.bytes)));
        block.number = number;
      }
      stored = std::string_view(block.bytes).substr(place % kBlockSize);
    }
    const size_t count = stored.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
    bytes = bytes.subspan(count);
    place += count;
  }
}

void ArgumentFile::read(uint64_t place, const Definitions& definitions,
                        std::vector<model::Attribute>& attributes) {
  for (StoredArgument stored{}; place != 0 && stored.is_last == 0;) {
    copy(place, io::writable_bytes_of(stored));
    std::string text(stored.size, ' ');
    copy(place, std::as_writable_bytes(std::span(text)));
    const model::Key* key = &definitions.key(stored.key);
    const auto earlier = std::ranges::find(attributes, key, &model::Attribute::key);
    model::Attribute& attribute = earlier != attributes.end() ? *earlier : attributes.emplace_back();
    attribute.key = key;
    switch (key->value_type) {
      case model::ValueType::kInteger: attribute.value = integer_of(text).value_or(0); break;
      case model::ValueType::kReal: attribute.value = real_of(text).value_or(0); break;
      case model::ValueType::kText: attribute.value = std::move(text); break;
    }
  }
}

}  // namespace extrae::readers::chrome
