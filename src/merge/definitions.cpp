#include "merge/definitions.h"

#include "format/payloads.h"
#include "io/text.h"
#include "reader/cursor.h"

namespace extrae::merge {

using format::Tag;
using reader::fields_of;
using reader::text_of;

model::Event region_event(Definitions& definitions, uint32_t task, const reader::Record& enter_or_leave) {
  const uint32_t region = enter_or_leave.operand;
  const model::Event* event = definitions.regions.find(task, region);
  if (event == nullptr) {
    event = &definitions.regions.define(task, {region, 0, 0, 0, 0}, "Region " + std::to_string(region),
                                        definitions.labels, definitions.stacked_types);
  }
  return {event->type, enter_or_leave.tag == Tag::kEnter ? event->value : 0};
}

void read_definitions(reader::ChunkStore& store, Source& source, Definitions& definitions) {
  for (reader::Cursor cursor(store, source.index.definitions); cursor.next();) {
    const reader::Record& record = cursor.record();
    if (record.tag == reader::kChunkStart) continue;
    source.last_definition_ticks = record.ticks;
    switch (record.tag) {
      case Tag::kClockAnchor: source.anchors.push_back(fields_of<format::ClockAnchor>(record)); break;
      case Tag::kPause:
      case Tag::kRestart: source.pauses.push_back({record.ticks, record.tag == Tag::kPause}); break;
      case Tag::kBarrierExit: source.barrier_ticks = record.ticks; break;
      case Tag::kStackedType: definitions.stacked_types.insert(record.operand); break;
      case Tag::kTypeLabel: {
        const auto label = fields_of<format::TypeLabel>(record);
        definitions.labels.name_type(label.type, text_of(record, sizeof label));
        break;
      }
      case Tag::kValueLabel: {
        const auto label = fields_of<format::ValueLabel>(record);
        definitions.labels.name_value(label.type, static_cast<int64_t>(label.value),
                                      text_of(record, sizeof label));
        break;
      }
      case Tag::kLocationTypes: {
        const auto types = fields_of<format::LocationTypes>(record);
        definitions.code_locations.add_types(types.function_type, types.line_type);
        definitions.labels.name_type(types.function_type, text_of(record, sizeof types, 0));
        definitions.labels.name_type(types.line_type, text_of(record, sizeof types, 1));
        break;
      }
      case Tag::kFunctionAddress: {
        const auto function = fields_of<format::FunctionAddress>(record);
        definitions.code_locations.add_function(source.task, function.address,
                                                text_of(record, sizeof function, 0),
                                                text_of(record, sizeof function, 1), function.line);
        break;
      }
      case Tag::kRegion: {
        const auto region = fields_of<format::Region>(record);
        definitions.regions.define(source.task, region, text_of(record, sizeof region), definitions.labels,
                                   definitions.stacked_types);
        break;
      }
      case Tag::kThreadName:
      case Tag::kRowName: {
        const auto name = fields_of<format::Name>(record);
        auto& names = record.tag == Tag::kRowName ? source.row_names : source.thread_names;
        names[name.index] = io::as_utf8(text_of(record, sizeof name));
        break;
      }
      default: ++definitions.unknown_records;
    }
  }
}

}  // namespace extrae::merge
