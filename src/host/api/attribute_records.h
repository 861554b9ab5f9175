// Attributes as records. The fast paths encode them in the slot, and the slow ones in a buffer of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "extrae/attributes.h"
#include "host/runtime/recorder.h"
#include "shared/format/attributes.h"
#include "shared/format/payloads.h"

namespace extrae::api {

using Attributes = std::span<const extrae_attribute_t>;

inline Attributes attributes_in(const extrae_attribute_t* attributes, unsigned count) {
  return {attributes, attributes != nullptr ? count : 0};
}

inline extrae_attribute_t integer_attribute(extrae_key_t key, uint64_t value) {
  return {key, EXTRAE_INTEGER, {.integer = static_cast<int64_t>(value)}, 0};
}

inline extrae_attribute_t text_attribute(extrae_key_t key, const char* text, size_t size) {
  return {key, EXTRAE_TEXT, {.text = text}, size};
}

// What attributes describe. By default that is the innermost open region of the calling thread.
struct Subject {
  extrae_track_t track = 0;
  format::OfCall call{};                   // if its region is not 0
  bool is_mark = false;                    // only for write_attributes, like the next
  const format::Placed* placed = nullptr;  // in place of the track
};

inline bool has_value(const extrae_attribute_t& attribute) {
  return attribute.key != 0 &&
         (attribute.type == EXTRAE_TEXT ? attribute.value.text != nullptr : attribute.type <= EXTRAE_REAL);
}

// Of an integer or a real. Sources that use thread-local storage may not touch floating-point registers.
inline uint64_t bits_of(const extrae_attribute_t& attribute) {
  uint64_t bits = 0;
  std::memcpy(&bits, &attribute.value, sizeof bits);
  return bits;
}

template <typename Field>
[[gnu::always_inline]] inline std::byte* put(std::byte* at, Field field) {
  std::memcpy(at, &field, sizeof field);
  return at + sizeof field;
}

// For the usual short text a call of memcpy would cost more, and ThreadSanitizer would watch it. The pieces
// overlap, so that few sizes need a loop.
[[gnu::always_inline]] inline void copy_text(std::byte* to, const char* text, size_t size) {
  const auto copy = [=]<typename Piece>(Piece piece, size_t index) __attribute__((always_inline)) {
    std::memcpy(&piece, text + index, sizeof piece);
    asm("" : "+r"(piece));  // or the compiler makes that call after all
    put(to + index, piece);
  };
  if (size < 8) {
    for (size_t index = 0; index < size; ++index) copy(uint8_t{}, index);
    return;
  }
  copy(uint64_t{}, 0);
  copy(uint64_t{}, size - 8);
  if (size <= 16) return;
  copy(uint64_t{}, 8);
  copy(uint64_t{}, size - 16);
  for (size_t index = 16; index + 16 < size; index += 16) {
    copy(uint64_t{}, index);
    copy(uint64_t{}, index + 8);
  }
}

// These two write a record with no other around it, and return its end. The first takes two words at most.
[[gnu::always_inline]] inline std::byte* put_number(std::byte* at, uint64_t offset, extrae_key_t key,
                                                    bool is_integer, uint64_t bits) {
  using format::Tag;
  if (is_integer && format::is_small(key, bits))
    return put(at, format::head_word(Tag::kSmallAttribute, offset, format::small_attribute(key, bits)));
  return put(
      put(at, format::head_word(is_integer ? Tag::kIntegerAttribute : Tag::kRealAttribute, offset, key)),
      bits);
}

constexpr size_t size_of_text(size_t size) {
  return format::kWordSize + format::padded(sizeof(format::Key) + size);
}

[[gnu::always_inline]] inline std::byte* put_text(std::byte* at, uint64_t offset, extrae_key_t key,
                                                  const char* text, size_t size) {
  std::byte* const end = at + size_of_text(size);
  put(end - format::kWordSize, uint64_t{0});
  at = put(at, format::head_word(format::Tag::kTextAttribute, offset, sizeof(format::Key) + size));
  copy_text(put(at, key), text, size);
  return end;
}

// For ChunkBuilder::try_write: either of them. Null if it does not fit, or must be cut.
[[gnu::always_inline]] inline std::byte* put_attribute(std::byte* at, const std::byte* end, uint64_t offset,
                                                       const extrae_attribute_t& attribute) {
  const auto room = static_cast<size_t>(end - at);
  if (attribute.type != EXTRAE_TEXT) {
    if (room < 2 * format::kWordSize) return nullptr;
    return put_number(at, offset, attribute.key, attribute.type == EXTRAE_INTEGER, bits_of(attribute));
  }
  if (attribute.size > format::kMaxTextSize || room < size_of_text(attribute.size)) return nullptr;
  return put_text(at, offset, attribute.key, attribute.value.text, attribute.size);
}

[[gnu::always_inline]] inline std::byte* put_plain_attributes(std::byte* at, const std::byte* end,
                                                              Attributes attributes) {
  for (const extrae_attribute_t& attribute : attributes) {
    if (has_value(attribute)) at = put_attribute(at, end, 0, attribute);
    if (at == nullptr) break;
  }
  return at;
}

// The same for any number of them, each inside the records that name the subject.
std::byte* put_attributes(std::byte* at, const std::byte* end, uint64_t offset, const Subject& subject,
                          Attributes attributes);

void write_attributes(runtime::Recorder& recorder, const Subject& subject, Attributes attributes);

}  // namespace extrae::api
