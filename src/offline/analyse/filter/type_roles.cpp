#include "offline/analyse/filter/type_roles.h"

#include <algorithm>
#include <array>
#include <span>

#include "shared/format/code_addresses.h"

namespace extrae::filter {
namespace {

constexpr auto kDetails = std::to_array<Range>({
    {format::kDescriptorType, format::kIoSizeType},
    {format::kDescriptorKindType, format::kDescriptorKindType},
    {format::kFileNameType, format::kFileNameType},
    {format::kHeapSizeType, format::kReturnedAddressType},
    {format::kMpiFileSizeType, format::kMpiFileSizeType},
    {format::kTransferSizeType, format::kTargetDisplacementType},
    {format::kBytesSentType, format::kCommunicatorType},
    {format::kCallerType + 1, format::kCallerType + format::kDeepestLevel},
    {format::kCallerLineType + 1, format::kCallerLineType + format::kDeepestLevel},
});

// To repeat one at the start of a window would count it twice.
constexpr auto kIncreases = std::to_array<Range>({
    {format::kLostRecordsType, format::kOverwrittenRecordsType},
    {format::kFirstPresetCounterType, format::kFirstAbsoluteCounterType - 1},
    {format::kFirstNativeCounterType, format::kFirstHeapUsageType - 1},
    {format::kFailedProbesType, format::kFailedTestTimeType},
    {format::kFirstBurstTotalType, format::kLastBurstTotalType},
});

bool is_among(std::span<const Range> ranges, uint32_t type) {
  return std::ranges::any_of(ranges, [=](Range range) { return type >= range.first && type <= range.last; });
}

}  // namespace

TypeRoles::TypeRoles(const model::Header& header, const analysis::Presentation& presentation,
                     const Choice& choice)
    : header_(header), presentation_(presentation), wanted_(choice.types), unwanted_(choice.excluded_types) {
  for (const auto& [number, type] : header.types) {
    if (type.shares_track_of != 0) aliases_[type.shares_track_of] = number;
  }
}

// A copy is named like "Region, track 2 of the row", and only that tells its original.
uint32_t TypeRoles::original_of(uint32_t type) const {
  const auto known = header_.types.find(type);
  if (known == header_.types.end() || !known->second.is_copy) return type;
  const std::string name = known->second.name.substr(0, known->second.name.rfind(", track "));
  for (const auto& entry : header_.types) {
    if (presentation_.type_name(entry.first) == name) return entry.first;
  }
  const std::optional<Range> number = parse_range(name.substr(name.rfind(' ') + 1));
  return number ? static_cast<uint32_t>(number->first) : type;
}

bool TypeRoles::has_slices(uint32_t type) const {
  const analysis::Shape shape = presentation_.shape_of(type);
  return shape == analysis::Shape::kSlices || shape == analysis::Shape::kNested;
}

void TypeRoles::find_kind(uint32_t type, uint32_t original, TypeRole& role) const {
  using Kind = TypeRole::Kind;
  const analysis::Shape shape = presentation_.shape_of(type);
  role.nests = shape == analysis::Shape::kNested;
  if (const auto known = header_.types.find(type); known != header_.types.end()) {
    role.is_built_in = known->second.is_built_in;
    role.leader = std::max(known->second.describes, known->second.shares_track_of);
  }
  const uint32_t function_type = type - format::kLineTypeOffset;
  if (format::is_function_type(function_type) && has_slices(function_type)) {
    role.leader = function_type;
    role.nests = presentation_.shape_of(function_type) == analysis::Shape::kNested;
  }
  if (role.leader != 0) {
    role.kind = Kind::kFollower;
  } else if (is_among(kDetails, original)) {
    role.kind = Kind::kDetail;
  } else if (has_slices(type)) {
    role.kind = Kind::kRegion;
  } else if (shape == analysis::Shape::kCounter && !is_among(kIncreases, original)) {
    role.kind = Kind::kLevel;
  }
}

const TypeRole& TypeRoles::of(uint32_t type) {
  const auto [entry, is_new] = roles_.try_emplace(type);
  TypeRole& role = entry->second;
  if (!is_new) return role;
  const uint32_t original = original_of(type);
  find_kind(type, original, role);
  role.obeys_rules = original == format::kRegionType || original == format::kUserFunctionType;
  if (const auto alias = aliases_.find(type); alias != aliases_.end()) role.alias = alias->second;

  const std::string name = presentation_.type_name(original);
  const bool is_wanted = wanted_.match(name, original);
  const bool marks_a_loss = type == format::kLostRecordsType || type == format::kOverwrittenRecordsType;
  if (unwanted_.match(name, original)) {
    role.listing = TypeRole::Listing::kExcluded;
  } else if (!wanted_.empty() && !marks_a_loss) {
    role.listing = is_wanted ? TypeRole::Listing::kListed : TypeRole::Listing::kUnlisted;
  }
  return role;
}

}  // namespace extrae::filter
