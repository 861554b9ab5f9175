// Every kind of record, field by field: what a tool needs to show a record without knowing its meaning.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string_view>

#include "shared/format/record.h"

namespace extrae::format {

enum class FieldType : uint8_t {
  kU32,
  kU64,
  kI64,
  kF64,
  // These come last and take the rest of the payload.
  kText,  // up to the next NUL, so several can follow each other
  kU32List,
  kU64List,
  kRecord,
};

struct Field {
  std::string_view name;
  FieldType type = FieldType::kU32;
};

struct RecordSchema {
  Tag tag;
  std::string_view name;
  std::string_view operand;      // its name; empty when unused, or when it is the payload's length
  std::array<Field, 11> fields;  // of the second word or the payload; unused entries have no name
  size_t struct_size = 0;        // of the struct that has the fixed fields, if there is one
};

constexpr size_t fixed_size(FieldType type) {
  if (type == FieldType::kU32) return 4;
  return type <= FieldType::kF64 ? 8 : 0;
}

constexpr size_t fixed_size(const RecordSchema& schema) {
  size_t size = 0;
  for (const Field& field : schema.fields) size += field.name.empty() ? 0 : fixed_size(field.type);
  return size;
}

std::span<const RecordSchema> all_schemas();

// Null for a kind that this release does not know.
const RecordSchema* find_schema(Tag tag);

}  // namespace extrae::format
