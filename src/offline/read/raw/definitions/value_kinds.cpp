#include "offline/read/raw/definitions/value_kinds.h"

#include "offline/classic/reserved.h"
#include "offline/read/raw/files/cursor.h"
#include "shared/format/code_addresses.h"
#include "shared/format/payloads.h"
#include "shared/platform/text.h"

namespace extrae::raw {

using format::Tag;

ValueKinds::ValueKinds(ChunkStore& store, const FileIndex& index) {
  for (Cursor cursor(store, index.definitions); cursor.next();) define(cursor.record());
}

void ValueKinds::define(const Record& record) {
  if (record.tag == Tag::kStackedType) {
    stacked_.insert(record.operand);
  } else if (record.tag == Tag::kMetric) {
    counters_.insert(fields_of<format::Metric>(record).type);
  } else if (record.tag == Tag::kValueLabel) {
    const auto label = fields_of<format::ValueLabel>(record);
    if (label.value != 0 && !text_of(record, sizeof label).empty()) labelled_.insert(label.type);
  } else if (record.tag == Tag::kLocationTypes) {
    const auto types = fields_of<format::LocationTypes>(record);
    labelled_.insert(types.function_type);
    if (types.line_type != types.function_type) details_.insert(types.line_type);
  } else if (record.tag == Tag::kRegion) {
    const auto region = fields_of<format::Region>(record);
    if (region.type == 0 || region.value == 0) return;
    stacked_.insert(region.type);
    if (region.type != format::kRegionType) typed_regions_.insert(region.region);
  } else if (record.tag == Tag::kProperty && text_of(record, 0) == "attribute") {
    std::string_view text = text_of(record, 0, 1);
    if (uint32_t type = 0; platform::parse_number(platform::take_item(text, ';'), type))
      details_.insert(type);
  }
}

ValueKind ValueKinds::of(uint32_t type) const {
  if (format::is_function_type(type) || type == format::kFunctionWithLineType) return ValueKind::kNested;
  if (type == format::kSampleType || type == format::kMarkType) return ValueKind::kInstant;
  static const classic::Types undeclared;
  if (details_.contains(type) || classic::attribute_rule(type, undeclared).owner != 0)
    return ValueKind::kDetail;
  model::Metric metric;
  classic::describe_metric(type, metric);
  if (metric.is_increase) return ValueKind::kIncrease;
  if (counters_.contains(type)) return ValueKind::kLevel;
  const std::optional<classic::Shape> shape = classic::reserved_shape(type);
  if (stacked_.contains(type) || shape == classic::Shape::kNested) return ValueKind::kNested;
  return labelled_.contains(type) || shape == classic::Shape::kSlices ? ValueKind::kSlices
                                                                      : ValueKind::kLevel;
}

bool ValueKinds::is_sample(uint32_t type) { return type == format::kSampleType; }

uint32_t ValueKinds::communicator_type() { return format::kCommunicatorType; }

}  // namespace extrae::raw
