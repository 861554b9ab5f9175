#include "host/api/attribute_records.h"

#include <array>
#include <utility>

#include "shared/platform/text.h"

namespace extrae::api {
namespace {

using format::head_word;
using format::kWordSize;
using format::Tag;

// A `placed` around an `of_call`.
constexpr size_t kMostWrapping = 2 * kWordSize + sizeof(format::Placed) + sizeof(format::OfCall);

size_t size_of_call(const Subject& subject) {
  if (subject.call.region != 0) return kWordSize + sizeof(format::OfCall);
  return subject.is_mark ? kWordSize : 0;
}

size_t size_of_place(const Subject& subject) {
  if (subject.placed != nullptr) return kWordSize + sizeof(format::Placed);
  return subject.track != 0 ? kWordSize + sizeof(format::OnTrack) : 0;
}

// Fills the room before a record of `size` bytes. Only the first head has the time.
[[gnu::always_inline]] inline void wrap(std::byte* at, uint64_t offset, const Subject& subject, size_t size) {
  const size_t with_call = size_of_call(subject) + size;
  if (subject.placed != nullptr) {
    at = put(put(at, head_word(Tag::kPlaced, std::exchange(offset, 0), sizeof(format::Placed) + with_call)),
             *subject.placed);
  } else if (subject.track != 0) {
    at = put(put(at, head_word(Tag::kOnTrack, std::exchange(offset, 0), sizeof(format::OnTrack) + with_call)),
             subject.track);
  }
  if (subject.call.region != 0) {
    put(put(at, head_word(Tag::kOfCall, offset, sizeof(format::OfCall) + size)), subject.call);
  } else if (subject.is_mark) {
    put(at, head_word(Tag::kOfMark, offset, size));
  }
}

}  // namespace

std::byte* put_attributes(std::byte* at, const std::byte* end, uint64_t offset, const Subject& subject,
                          Attributes attributes) {
  const size_t wrapping = size_of_place(subject) + size_of_call(subject);
  for (const extrae_attribute_t& attribute : attributes) {
    if (!has_value(attribute)) continue;
    if (std::cmp_less(end - at, wrapping)) return nullptr;
    std::byte* after = put_attribute(at + wrapping, end, wrapping == 0 ? offset : 0, attribute);
    if (after == nullptr) return nullptr;
    wrap(at, offset, subject, after - at - wrapping);
    at = after;
  }
  return at;
}

void write_attributes(runtime::Recorder& recorder, const Subject& subject, Attributes attributes) {
  const size_t wrapping = size_of_place(subject) + size_of_call(subject);
  for (const extrae_attribute_t& attribute : attributes) {
    if (!has_value(attribute)) continue;
    std::array<std::byte, kMostWrapping + 2 * kWordSize> fields;
    std::byte* const start = fields.data() + wrapping;
    std::byte* end = nullptr;
    std::string_view text;
    if (attribute.type == EXTRAE_TEXT) {
      text = platform::cut_to({attribute.value.text, attribute.size}, format::kMaxTextSize);
      end = put(put(start, head_word(Tag::kTextAttribute, 0, sizeof(format::Key) + text.size())),
                attribute.key);
    } else {
      end = put_number(start, 0, attribute.key, attribute.type == EXTRAE_INTEGER, bits_of(attribute));
    }
    wrap(fields.data(), 0, subject, end - start + text.size());
    uint64_t head = 0;
    std::memcpy(&head, fields.data(), sizeof head);
    recorder.record(static_cast<Tag>(format::tag_of(head)), format::operand_of(head),
                    {fields.data() + kWordSize, end}, text);
  }
}

}  // namespace extrae::api
