#include "shared/fold/meanings.h"

#include <algorithm>

#include "shared/format/checksum.h"
#include "shared/format/payloads.h"
#include "shared/format/type_ranges.h"

namespace extrae::fold {
namespace {

using format::fields_of;
using format::Tag;
using format::Use;

enum Flag : uint8_t { kStacked = 1, kLabelled = 2, kMetric = 4, kLines = 8 };

std::span<const std::byte> text_after(const format::Record& record, size_t fields_size) {
  const std::span<const std::byte> texts = record.rest.subspan(std::min(fields_size, record.rest.size()));
  return {texts.begin(), std::ranges::find(texts, std::byte{0})};
}

}  // namespace

RegionMeaning meaning_in(const format::Record& definition) {
  const auto region = fields_of<format::Region>(definition);
  if (region.type != 0 && region.value != 0)
    return {static_cast<uint64_t>(region.value), region.type, region.role};
  return {format::hash(text_after(definition, sizeof region)) | uint64_t{1} << 63, format::kRegionType,
          region.role};
}

Meanings::Meanings()
    : arena_(kRegionCells * sizeof(RegionCell) + kTypeCells * sizeof(TypeCell)),
      regions_(arena_.take<RegionCell>(kRegionCells)),
      types_(arena_.take<TypeCell>(kTypeCells)) {}

// A region's value is never 0.
RegionMeaning Meanings::undefined(uint32_t region) {
  return {region | uint64_t{1} << 32, format::kRegionType, 0};
}

Meanings::TypeCell& Meanings::cell_of_type(uint32_t type, uint32_t& flags) const {
  // Neighbours stay on one page.
  for (uint32_t index = (type / 64 * 0x9E3779B1U >> 17) + type % 64;; ++index) {
    TypeCell& cell = types_[index % kTypeCells];
    flags = cell.flags.load(std::memory_order_acquire);
    if (flags == 0 || cell.type == type) return cell;
  }
}

void Meanings::add_flags(uint32_t type, uint32_t flags) {
  uint32_t known = 0;
  TypeCell& cell = cell_of_type(type, known);
  if (known == 0) {
    if (type_count_ == kTypeCells / 2) return;
    ++type_count_;
    cell.type = type;
  }
  cell.flags.store(known | flags, std::memory_order_release);
}

// As in the merge, the first definition stands.
void Meanings::learn_region(const format::Record& definition) {
  const uint32_t region = fields_of<format::Region>(definition).region;
  RegionCell& cell = cell_of(region);
  if (cell.key.load(std::memory_order_relaxed) != 0 || region_count_ == kRegionCells / 2) return;
  ++region_count_;
  cell.meaning = meaning_in(definition);
  add_flags(cell.meaning.type, kStacked);
  cell.key.store(key_of(region), std::memory_order_release);
}

void Meanings::learn(const format::Record& definition) {
  switch (definition.tag) {
    case Tag::kRegion: learn_region(definition); break;
    case Tag::kStackedType: add_flags(definition.operand, kStacked); break;
    case Tag::kMetric: add_flags(fields_of<format::Metric>(definition).type, kMetric); break;
    case Tag::kValueLabel: {
      const auto label = fields_of<format::ValueLabel>(definition);
      if (label.value != 0 && !text_after(definition, sizeof label).empty()) add_flags(label.type, kLabelled);
      break;
    }
    case Tag::kLocationTypes: {
      const auto types = fields_of<format::LocationTypes>(definition);
      add_flags(types.function_type, kLabelled);
      add_flags(types.line_type, kLabelled | kLines);
      break;
    }
    default: break;
  }
}

Use Meanings::use_of(uint32_t type) const {
  uint32_t flags = 0;
  cell_of_type(type, flags);
  if (format::is_function_type(type) || format::is_function_type(type - format::kLineTypeOffset))
    flags |= kStacked;
  if (type == format::kFlushType || type == format::kTraceStartType) flags |= kLabelled;
  if ((flags & kMetric) != 0 || type == format::kTracingType) return Use::kCounter;
  if (flags == 0) return is_in(format::kReservedTypes, type) ? Use::kCounter : Use::kUndescribed;
  const bool is_side =
      (flags & kLines) != 0 || is_in(format::kBookkeepingTypes, type) || is_in(format::kAttributeTypes, type);
  if ((flags & kStacked) != 0) return is_side ? Use::kSideNested : Use::kNested;
  return is_side ? Use::kSideSlices : Use::kSlices;
}

}  // namespace extrae::fold
