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

// For the usual short text a call of memcpy would cost more, and ThreadSanitizer would watch it.
[[gnu::always_inline]] inline void put_text(std::byte* at, const char* text, size_t size) {
  const auto copy = [=]<typename Piece>(Piece piece, size_t index) __attribute__((always_inline)) {
    std::memcpy(&piece, text + index, sizeof piece);
    asm("" : "+r"(piece));  // or the compiler makes that call of the loop
    put(at + index, piece);
  };
  if (size < format::kWordSize) {
    for (size_t index = 0; index < size; ++index) copy(uint8_t{}, index);
    return;
  }
  for (size_t index = 0; index < size - format::kWordSize; index += format::kWordSize)
    copy(uint64_t{}, index);
  copy(uint64_t{}, size - format::kWordSize);
}

// For ChunkBuilder::try_write: a record with no other around it. Null if it does not fit, or must be cut.
[[gnu::always_inline]] inline std::byte* put_attribute(std::byte* at, const std::byte* end, uint64_t offset,
                                                       const extrae_attribute_t& attribute) {
  using format::head_word;
  using format::Tag;
  if (!has_value(attribute)) [[unlikely]] {
    return at;
  }
  if (attribute.type == EXTRAE_TEXT) {
    const size_t payload = sizeof(format::Key) + attribute.size;
    const size_t size = format::kWordSize + format::padded(payload);
    if (attribute.size > format::kMaxTextSize || size > static_cast<size_t>(end - at)) [[unlikely]] {
      return nullptr;
    }
    put(at + size - format::kWordSize, uint64_t{0});
    put_text(put(put(at, head_word(Tag::kTextAttribute, offset, payload)), attribute.key),
             attribute.value.text, attribute.size);
    return at + size;
  }
  if (static_cast<size_t>(end - at) < 2 * format::kWordSize) [[unlikely]] {
    return nullptr;
  }
  const uint64_t bits = bits_of(attribute);
  const bool is_integer = attribute.type == EXTRAE_INTEGER;
  if (is_integer && format::is_small(attribute.key, bits))
    return put(at, head_word(Tag::kSmallAttribute, offset, format::small_attribute(attribute.key, bits)));
  const Tag tag = is_integer ? Tag::kIntegerAttribute : Tag::kRealAttribute;
  return put(put(at, head_word(tag, offset, attribute.key)), bits);
}

// The same for any number of them, each inside the records that name the subject.
std::byte* put_attributes(std::byte* at, const std::byte* end, uint64_t offset, const Subject& subject,
                          Attributes attributes);

void write_attributes(runtime::Recorder& recorder, const Subject& subject, Attributes attributes);

}  // namespace extrae::api
