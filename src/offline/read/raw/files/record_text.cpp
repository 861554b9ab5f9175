#include "offline/read/raw/files/record_text.h"

#include <fmt/format.h>

#include <bit>

#include "offline/io/text.h"
#include "shared/format/schema.h"
#include "shared/platform/unicode.h"

namespace extrae::raw {
namespace {

using format::FieldType;
using Bytes = std::span<const std::byte>;

uint64_t take_number(Bytes& bytes, size_t size) {
  uint64_t number = 0;
  size = std::min(size, bytes.size());
  std::copy_n(bytes.begin(), size, reinterpret_cast<std::byte*>(&number));
  bytes = bytes.subspan(size);
  return number;
}

std::string take_text(Bytes& bytes) {
  const std::string_view text = text_of({.rest = bytes}, 0);
  bytes = bytes.subspan(std::min(text.size() + 1, bytes.size()));
  return quoted_text(text);
}

std::string take_list(Bytes& bytes, size_t item_size) {
  std::string list;
  while (!bytes.empty()) {
    const uint64_t item = take_number(bytes, item_size);
    list += (list.empty() ? "" : ",") + (item_size == 8 ? fmt::format("{:#x}", item) : std::to_string(item));
  }
  return "[" + list + "]";
}

std::string take_field(Bytes& bytes, FieldType type) {
  switch (type) {
    case FieldType::kU32:
    case FieldType::kU64: return std::to_string(take_number(bytes, format::fixed_size(type)));
    case FieldType::kI64: return std::to_string(static_cast<int64_t>(take_number(bytes, 8)));
    case FieldType::kF64: return fmt::format("{}", std::bit_cast<double>(take_number(bytes, 8)));
    case FieldType::kText: return take_text(bytes);
    case FieldType::kU32List: return take_list(bytes, 4);
    case FieldType::kU64List: return take_list(bytes, 8);
    case FieldType::kRecord: break;
  }
  return {};
}

bool wraps_record(format::Tag tag) {
  using format::Tag;
  return tag == Tag::kPlaced || tag == Tag::kOnTrack || tag == Tag::kOfCall || tag == Tag::kOfMark;
}

std::string own_fields(const Record& record) {
  const format::RecordSchema* schema = format::find_schema(record.tag);
  if (schema == nullptr) return fmt::format("unknown tag={}", static_cast<unsigned>(record.tag));
  std::string text(schema->name);
  if (!schema->operand.empty()) text += fmt::format(" {}={}", schema->operand, record.operand);
  const bool has_payload = static_cast<unsigned>(record.tag) >= format::kFirstPayloadTag;
  Bytes bytes = has_payload ? record.rest : std::as_bytes(std::span(&record.value, 1));
  for (const format::Field& field : schema->fields) {
    if (field.name.empty()) break;
    // The text of an attribute may hold NUL.
    const bool is_rest = record.tag == format::Tag::kTextAttribute && field.type == FieldType::kText;
    const std::string value = is_rest
                                  ? quoted_text({reinterpret_cast<const char*>(bytes.data()), bytes.size()})
                                  : take_field(bytes, field.type);
    if (field.name != "reserved") text += fmt::format(" {}={}", field.name, value);
  }
  return text;
}

}  // namespace

std::string record_text(const Record& record) {
  constexpr size_t kMostWrappers = 2;
  std::string text;
  size_t depth = 0;
  for (std::optional<Record> next = record;; ++depth) {
    text += next ? own_fields(*next) : "malformed";
    if (!next || !wraps_record(next->tag) || depth == kMostWrappers) break;
    text += '(';
    next = inner_record(*next, format::fixed_size(*format::find_schema(next->tag)));
  }
  return text + std::string(depth, ')');
}

std::string quoted_text(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto [code, bytes] = platform::take_character(text);
    if (code == U'"' || code == U'\\') quoted += '\\';
    if (code && io::is_control(*code)) {
      quoted += fmt::format(fmt::runtime(*code < 0x80 ? "\\x{:02x}" : "\\u{:04x}"), uint32_t{*code});
    } else {
      quoted += io::as_utf8(bytes);
    }
  }
  return quoted + '"';
}

}  // namespace extrae::raw
