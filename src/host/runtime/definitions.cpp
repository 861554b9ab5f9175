#include "host/runtime/definitions.h"

#include <algorithm>
#include <array>

#include "host/runtime/categories.h"
#include "host/runtime/hash_table.h"
#include "host/runtime/region_filter.h"
#include "shared/config/category_choice.h"
#include "shared/format/attributes.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/platform/diagnostics.h"

namespace extrae::runtime {
namespace {

using config::kLongestCategory;
using format::bytes_of;
using format::Tag;

// The process lock guards it.
constinit std::array<std::byte, format::kMaxRecordSize - format::kWordSize> scratch{};
static_assert(sizeof(format::Region) + 2 * format::kMaxTextSize + kLongestCategory + 3 <= sizeof scratch);

// Their numbers, by the hash of what defines them. Looking one up takes no lock, so a program may name its
// regions at each call.
constinit HashTable<uint32_t, true> regions;
constinit uint32_t region_count = 0;
constinit HashTable<uint32_t, true> work_regions;  // by the span's region
constinit HashTable<uint32_t, true> keys;
constinit uint32_t key_count = 0;
constinit HashTable<format::TypeOwner> type_owners;  // by number

std::span<std::byte> encode(std::span<const std::byte> fields, platform::TextParts texts) {
  std::byte* end = std::ranges::copy(fields, scratch.data()).out;
  for (const std::string_view text : texts) {
    end = std::ranges::copy(std::as_bytes(std::span(within_limit(text))), end).out;
    *end++ = std::byte{0};
  }
  return {scratch.data(), end - 1};
}

void define_here(const LockedProcess& process, Tag tag, std::span<const std::byte> payload) {
  if (Recording* recording = process->recording()) recording->define(process->clock().now(), tag, 0, payload);
}

}  // namespace

std::string_view within_limit(std::string_view text) {
  if (text.size() <= format::kMaxTextSize) return text;
  platform::warn(
      {"a name or label is longer than ", platform::decimal(format::kMaxTextSize), " bytes, and is cut"});
  return platform::cut_to(text, format::kMaxTextSize);
}

void define(const LockedProcess& process, Tag tag, std::span<const std::byte> fields,
            platform::TextParts texts) {
  process->define(tag, 0, encode(fields, texts));
}

uint32_t define_named_type(const LockedProcess& process, format::NamedType type, std::string_view name,
                           std::string_view unit) {
  // A type that a bounded recording has no room for is not remembered.
  const bool has_room = process->has_room_for_handle(0);
  format::TypeOwner copy{};
  type.type = format::claim_number(type, within_limit(unit), [&](uint32_t number) {
    return has_room ? type_owners.find_or_add(number) : &(copy = type_owners.get(number));
  });
  define(process, Tag::kNamedType, bytes_of(type), {name, unit});
  define(process, Tag::kTypeLabel, bytes_of(format::TypeLabel{type.type}), {name});
  return type.type;
}

uint32_t define_region(format::Region region, std::string_view name, std::string_view file,
                       std::string_view group) {
  group = platform::cut_to(group, kLongestCategory);
  const uint64_t of_fields = format::hash(bytes_of(region), group.empty() ? 0 : format::hash(group));
  const uint64_t key = format::hash(name, format::hash(file, of_fields)) | 1;
  if (const uint32_t known = regions.get(key)) return known;
  const LockedProcess process;
  if (const uint32_t known = regions.get(key)) return known;
  const size_t size = encode(bytes_of(region), {name, file, group}).size();
  const bool fits_bound = process->has_room_for_handle(size);
  const bool has_room = fits_bound && region_count < kMostRegions && regions.make_room();
  if (has_room) {
    region.region = ++region_count;
  } else {
    if (fits_bound) {
      platform::warn({"there is room for ", platform::decimal(kMostRegions),
                      " regions; later ones share one name. Put what varies in an attribute"});
    }
    region = {kMostRegions + 1, 0, 0, 0, 0};
    name = "(too many regions)";
    file = group = {};
  }
  define(process, Tag::kRegion, bytes_of(region), {name, file, group});
  if (region.type == 0) set_region_off(region.region, is_category_off(process->define_category(group)));
  // Only now, since no thread may enter it before the filter has seen it.
  if (has_room) regions.find_or_add(key, region.region);
  return region.region;
}

uint32_t define_work_region(uint32_t span_region) {
  if (const uint32_t known = work_regions.get(span_region)) return known;
  uint32_t work = define_region({0, 0, format::kSpanWorkType, 0, span_region}, "", "");
  // The one that regions share for lack of room would count as a call.
  if (work > kMostRegions) work = 0;
  const LockedProcess process;
  work_regions.find_or_add(span_region, work);
  return work;
}

uint32_t define_key(std::string_view name) {
  using format::kSharedKey;
  const uint64_t hash = format::hash(name) | 1;
  if (const uint32_t known = keys.get(hash)) return known;
  const LockedProcess process;
  if (const uint32_t known = keys.get(hash)) return known;
  const bool fits_bound = process->has_room_for_handle(sizeof(format::Key) + within_limit(name).size());
  if (!fits_bound || key_count == format::kMostKeys || !keys.make_room()) {
    if (fits_bound) {
      platform::warn({"there is room for ", platform::decimal(format::kMostKeys),
                      " keys of attributes; later ones share one name. Put what varies in the value"});
    }
    define(process, Tag::kKey, bytes_of(format::Key{kSharedKey}), {"(too many keys)"});
    return kSharedKey;
  }
  const uint32_t number = format::kFirstProgramKey + key_count++;
  define(process, Tag::kKey, bytes_of(format::Key{number}), {name});
  keys.find_or_add(hash, number);
  return number;
}

uint32_t define_category_number(std::string_view name) {
  const uint32_t known = find_category(name);
  return known != 0 ? known : LockedProcess()->define_category(name);
}

void rename_track(const LockedProcess& process, uint64_t track, std::string_view name) {
  const std::span<std::byte> payload = encode(bytes_of(format::Track{track, 0}), {name});
  // There may be no end of fibers, so their names are not kept in memory.
  if ((track & format::kFiberTrackBit) != 0) {
    define_here(process, Tag::kTrack, payload);
  } else {
    process->rename(Tag::kTrack, payload);
  }
}

void define_row_name(const LockedProcess& process, uint32_t row, std::string_view name) {
  const std::span<std::byte> payload = encode(bytes_of(format::Name{row}), {name});
  // Extrae does this, and its users' Paraver configurations select rows by the result.
  std::ranges::replace(payload.subspan(sizeof(format::Name)), std::byte{' '}, std::byte{'_'});
  if (process->is_started()) {
    define_here(process, Tag::kRowName, payload);
  } else {
    process->rename(Tag::kRowName, payload);
  }
}

void define_thread_name(const LockedProcess& process, Stream& stream, std::string_view name) {
  process->recording_if_open()->name_thread(stream, encode(bytes_of(format::Name{stream.id}), {name}));
}

}  // namespace extrae::runtime
