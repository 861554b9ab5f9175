#include "fuzz/mutators.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "fuzz/raw_input.h"
#include "shared/format/schema.h"

namespace fuzz {
namespace {

namespace format = extrae::format;
using Random = std::mt19937_64;
using Pieces = std::vector<std::string>;

// Event types that the merger or an exporter treats in a way of its own.
constexpr auto kTypes = std::to_array<uint64_t>(
    {1000,     30000000, 30000100, 40000001, 40000003, 40000004, 40000012, 40000033, 40000036, 40000040,
     40000900, 42000050, 50000001, 50000002, 50000003, 50000004, 50000005, 50100001, 50100004, 52000000,
     53000000, 60000001, 60000018, 60000019, 60000020, 60000023, 60000119, 60000900, 60000901, 60000902,
     61000000, 63000001, 68000001, 68000002, 70000000, 70000001, 80000001});

uint64_t edgy_number(Random& random) {
  switch (random() % 8) {
    case 0: return kTypes[random() % kTypes.size()];
    case 1: return (uint64_t{1} << random() % 64) - random() % 2;
    case 2: return (uint64_t{1} << std::array{31, 32, 63}[random() % 3]) + 1 - random() % 4;
    case 3: return 0 - random() % 4;
    case 4: return random() % 40;
    default: return random() % 4;
  }
}

// Removes, repeats or moves one. False if it chose to do none of these.
bool rearrange(Pieces& pieces, Random& random) {
  const auto any = [&] { return pieces.begin() + static_cast<ptrdiff_t>(random() % pieces.size()); };
  switch (random() % 10) {
    case 0: any()->clear(); return true;
    case 1: pieces.insert(any(), std::string(*any())); return true;
    case 2: std::iter_swap(any(), any()); return true;
    default: return false;
  }
}

std::string joined(const Pieces& pieces) {
  std::string whole;
  for (const std::string& piece : pieces) whole += piece;
  return whole;
}

void append(std::string& bytes, uint64_t number, size_t size) {
  bytes.append(reinterpret_cast<const char*>(&number), size);
}

// NOLINTNEXTLINE(misc-no-recursion): few kinds hold another record
std::string new_record(Random& random) {
  const format::RecordSchema& schema = format::all_schemas()[random() % format::all_schemas().size()];
  std::string body;
  for (const format::Field& field : schema.fields) {
    if (field.name.empty()) break;
    if (field.type == format::FieldType::kRecord) body += new_record(random);
    if (field.type == format::FieldType::kText) body.append(random() % 3, 'a').push_back('\0');
    append(body, edgy_number(random), format::fixed_size(field.type));
    const bool is_list =
        field.type == format::FieldType::kU32List || field.type == format::FieldType::kU64List;
    for (auto count = is_list ? random() % 7 : 0; count > 0; --count) append(body, edgy_number(random), 4);
  }
  const bool has_payload = static_cast<unsigned>(schema.tag) >= format::kFirstPayloadTag;
  std::string record;
  append(record, head_word(schema.tag, random() % 1000, has_payload ? body.size() : edgy_number(random)), 8);
  body.resize(format::padded(body.size()));
  return record + body;
}

void change_field(std::string& record, Random& random) {
  if (record.size() < format::kWordSize) return;
  const auto tag = static_cast<unsigned char>(record.front());
  const bool has_payload = tag >= format::kFirstPayloadTag && tag < format::kFirstShortEventTag;
  const size_t size = record.size() > format::kWordSize && random() % 2 == 0 ? 8 : 4;
  size_t place = random() % (record.size() / size) * size;
  if (place < format::kWordSize) place = has_payload || size == 8 ? format::kWordSize : 4;
  if (place + size > record.size()) return;
  uint64_t number = 0;
  std::memcpy(&number, &record[place], size);
  number = edgy_number(random) + (random() % 5 == 0 ? number : 0);
  std::memcpy(&record[place], &number, size);
}

// Rare kinds get as many turns as common ones.
std::string& any_of_any_kind(Pieces& records, Random& random) {
  std::array<std::vector<size_t>, format::kFirstShortEventTag + 1> by_tag;
  for (size_t index = 0; index < records.size(); ++index)
    by_tag[std::min<size_t>(static_cast<unsigned char>(records[index][0]), by_tag.size() - 1)].push_back(
        index);
  while (true) {
    const std::vector<size_t>& kind = by_tag[random() % by_tag.size()];
    if (!kind.empty()) return records[kind[random() % kind.size()]];
  }
}

}  // namespace

std::string mutate_records(std::string_view input, Random& random) {
  Pieces records{""};
  for (const std::string_view record : split_records(input)) records.emplace_back(record);
  for (auto count = 1 + random() % 4; count > 0; --count) {
    if (rearrange(records, random)) continue;
    const auto kind = random() % 16;
    std::string& record = any_of_any_kind(records, random);
    if (kind == 0) {
      append(record, format::advance_word(edgy_number(random)), format::kWordSize);
    } else if (kind < 5) {
      record += new_record(random);
    } else {
      change_field(record, random);
    }
  }
  return joined(records);
}

std::string mutate_lines(std::string_view input, Random& random) {
  Pieces lines{""};
  for (const char letter : input) {
    lines.back() += letter;
    if (letter == '\n') lines.emplace_back();
  }
  constexpr std::string_view kDigits = "0123456789";
  for (auto count = 1 + random() % 4; count > 0; --count) {
    if (rearrange(lines, random)) continue;
    std::string& line = lines[random() % 8 == 0 ? 0 : random() % lines.size()];
    const size_t digit = line.find_first_of(kDigits, random() % (line.size() + 1));
    if (digit == std::string::npos) continue;
    const size_t begin = line.find_last_not_of(kDigits, digit) + 1;
    line.replace(begin, line.find_first_not_of(kDigits, digit) - begin, std::to_string(edgy_number(random)));
  }
  return joined(lines);
}

}  // namespace fuzz
