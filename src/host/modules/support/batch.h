// Records that a module encodes on its stack and hands to the runtime at once, to get one timestamp.
#pragma once

#include <array>
#include <cstring>
#include <span>

#include "host/modules/support/runtime.h"
#include "shared/format/chunk_builder.h"
#include "shared/format/payloads.h"

namespace extrae::modules {

// A record that does not fit is dropped and counted.
template <size_t Words = 32>
class Batch {
 public:
  Batch& event(uint32_t type, uint64_t value) {
    return add(format::Tag::kEvent, type, format::bytes_of(value));
  }
  Batch& push_state(uint32_t state) { return add(format::Tag::kPushState, state); }
  Batch& pop_state() { return add(format::Tag::kPopState, 0); }
  Batch& enter(extrae_region_t region) { return add(format::Tag::kEnter, region); }
  Batch& leave(extrae_region_t region) { return add(format::Tag::kLeave, region); }

  // `fields` is the second word, or with `rest` the payload, whose length replaces `operand`.
  [[gnu::always_inline]] Batch& add(format::Tag tag, uint32_t operand, std::span<const std::byte> fields = {},
                                    std::span<const std::byte> rest = {}) {
    const size_t bytes = fields.size() + rest.size();
    const size_t words = 1 + format::padded(bytes) / format::kWordSize;
    if (words > Words - size_) [[unlikely]] {
      runtime().refuse("a module made more records than it had room for; the rest are dropped and counted",
                       1);
      return *this;
    }
    words_[size_ + words - 1] = 0;
    const bool has_payload = static_cast<unsigned>(tag) >= format::kFirstPayloadTag;
    words_[size_] = format::head_word(tag, 0, has_payload ? bytes : operand);
    auto* payload = reinterpret_cast<std::byte*>(words_.data() + size_ + 1);
    if (!fields.empty()) std::memcpy(payload, fields.data(), fields.size());
    if (!rest.empty()) std::memcpy(payload + fields.size(), rest.data(), rest.size());
    size_ += words;
    return *this;
  }

  // Word by word: a wide copy of fields that were only just stored would stall the CPU.
  [[gnu::always_inline]] Batch& message(format::Tag tag, const format::MessageEnd& end) {
    constexpr size_t kMessageWords = 1 + sizeof end / format::kWordSize;
    if (kMessageWords > Words - size_) [[unlikely]] {
      return add(tag, 0, format::bytes_of(format::MessageEnd{}));
    }
    uint64_t* words = words_.data() + size_;
    size_ += kMessageWords;
    words[0] = format::head_word(tag, 0, sizeof end);
    words[1] = format::route_of(end);
    words[2] = end.size;
    words[3] = end.id;
    words[4] = end.communicator | uint64_t{end.channel} << 32;
    return *this;
  }

  bool empty() const { return size_ == 0; }
  std::span<const uint64_t> words() const { return {words_.data(), size_}; }

  // To the calling thread's stream. Returns their time in ticks, or 0 if nothing was recorded.
  uint64_t write(unsigned flags = 0) const { return runtime().write_records(words_.data(), size_, flags); }
  // To the definition stream.
  void define(bool is_lasting = true) const {
    runtime().write_definitions(words_.data(), size_, is_lasting ? 1 : 0);
  }

 private:
  std::array<uint64_t, Words> words_;
  size_t size_ = 0;
};

}  // namespace extrae::modules
