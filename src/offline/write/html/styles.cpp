#include "offline/write/html/styles.h"

#include <cmath>

#include "offline/model/mpi_parameters.h"
#include "shared/format/type_ranges.h"

namespace extrae::writers::html {
namespace {

using analysis::Shape;
using format::kSampleType;

bool is_sample_detail(uint32_t type) { return type != kSampleType && format::is_sample_type(type); }

// Those of the hardware, and the use of resources.
bool counts_since_last(uint32_t type) {
  return type >= format::kFirstPresetCounterType && type < format::kFirstHeapUsageType;
}

bool is_source_line(uint32_t type) {
  const uint32_t function = type - format::kLineTypeOffset;
  return function == format::kOpenMpFunctionType || function == format::kUserFunctionType;
}

// Pauses and losses explain gaps, so they stay in view.
bool is_minor_bookkeeping(uint32_t type) {
  return is_in(format::kBookkeepingTypes, type) && type != format::kTracingType &&
         type != format::kLostRecordsType && type != format::kOverwrittenRecordsType;
}

bool is_made_of_slices(Shape shape) { return shape == Shape::kSlices || shape == Shape::kNested; }

}  // namespace

Styles::Styles(const model::Header& header, const analysis::Presentation& presentation)
    : header_(header), presentation_(presentation) {
  styles_.push_back({.index = kStates, .name = "State", .track = kStates});
  styles_.push_back({.index = kMpi, .name = "MPI", .track = kMpi});
  for (const auto& [number, type] : header.types) {
    if (type.describes != 0) described_types_.insert(type.describes);
  }
}

Style Styles::make(uint32_t type) const {
  const auto index = static_cast<uint32_t>(styles_.size());
  Style style{.index = index,
              .type = type,
              .name = presentation_.type_name(type),
              .shape = presentation_.shape_of(type),
              .track = index,
              .is_since_last = counts_since_last(type),
              .is_described = described_types_.contains(type)};
  if (model::is_call_type(type) && is_made_of_slices(style.shape)) {
    if (model::is_mpi_call_type(type)) style.track = kMpi;
    style.takes = format::kMpiPointToPointType;
  } else if (style.shape != Shape::kCounter && (style.is_described || type == kSampleType)) {
    style.takes = type;
  }
  if (analysis::mpi_parameter_of(type) || format::is_caller_type(type))
    style.part_of = format::kMpiPointToPointType;
  if (is_sample_detail(type)) style.part_of = kSampleType;
  style.is_minor = style.part_of != 0 || is_source_line(type) || is_minor_bookkeeping(type);
  if (const auto known = header_.types.find(type); known != header_.types.end()) {
    style.unit = known->second.unit;
    style.divisor = std::pow(10.0, known->second.decimals);
    style.is_real = known->second.is_real;
    style.is_only_attribute = known->second.describes != 0;
    if (style.is_only_attribute) style.part_of = known->second.describes;
  }
  return style;
}

// NOLINTNEXTLINE(misc-no-recursion): a type is known before it asks for another
const Style& Styles::of_type(uint32_t type) {
  if (const auto known = by_type_.find(type); known != by_type_.end()) return *known->second;
  Style& style = styles_.emplace_back(make(type));
  by_type_[type] = &style;
  const auto known = header_.types.find(type);
  if (known != header_.types.end() && known->second.shares_track_of != 0 && is_made_of_slices(style.shape)) {
    // The user may have chosen other shapes.
    const Style& other = of_type(known->second.shares_track_of);
    if (is_made_of_slices(other.shape)) style.track = other.track;
  }
  return style;
}

}  // namespace extrae::writers::html
