#include "offline/read/raw/definitions/definitions.h"

#include <bit>
#include <cmath>

#include "offline/io/text.h"
#include "offline/read/raw/rows/thread_tasks.h"
#include "shared/format/payloads.h"
#include "shared/platform/text.h"

namespace extrae::raw {

using format::Tag;

namespace {

// "TYPE;DESCRIBED"
void define_attribute(Definitions& definitions, std::string_view text) {
  uint32_t type = 0;
  uint32_t described = 0;
  platform::parse_number(platform::take_item(text, ';'), type);
  platform::parse_number(platform::take_item(text, ';'), described);
  if (type == 0 || described == 0 || type == described) {
    ++definitions.unknown_records;
  } else {
    definitions.labels.type(type).describes = described;
  }
}

// False if the key is about neither the node nor the task.
bool take_property(std::string_view key, std::string_view value, Source& source) {
  const auto take = [&](std::string_view owner, model::Properties& properties) {
    if (!key.starts_with(owner)) return false;
    properties[io::as_one_line(key.substr(owner.size()))] = io::as_one_line(value);
    return true;
  };
  return take(format::kNodeProperty, source.node_properties) ||
         take(format::kTaskProperty, source.task_properties);
}

void take_cpu_reading(const Record& record, Source& source) {
  const auto clock = fields_of<format::ThreadCpuClock>(record);
  if (record.ticks == source.index.file.start.ticks) {
    source.cpu_ns_at_start = clock.cpu_ns;
  } else {
    source.last_cpu_readings[clock.stream] = {record.ticks, clock.cpu_ns};
  }
}

void define_value(Definitions& definitions, const Source& source, const Record& record) {
  const auto label = fields_of<format::ValueLabel>(record);
  const uint32_t type = type_number(source, label.type);
  const std::string_view text = text_of(record, sizeof label);
  definitions.labels.name_value(type, static_cast<int64_t>(label.value), text);
  if (label.value != 0 && !text.empty()) definitions.labelled_types.insert(type);
}

// It comes before the type's other definitions.
void define_named_type(Definitions& definitions, Source& source, const Record& record) {
  const auto named = fields_of<format::NamedType>(record);
  const uint32_t number = format::claim_number(named, text_of(record, sizeof named, 1),
                                               [&](uint32_t each) { return &definitions.type_owners[each]; });
  source.type_numbers.erase(named.type);
  if (number != named.type) source.type_numbers[named.type] = number;
  // A counter that gets its unit late may move to another number then.
  definitions.labels.name_type(number, text_of(record, sizeof named, 0));
}

}  // namespace

const Regions::Meaning& define_lost_region(Definitions& definitions, const Source& source, uint32_t region) {
  return definitions.regions.define(source, {region, 0, 0, 0, 0}, "Region " + std::to_string(region), "",
                                    definitions.labels, definitions.stacked_types);
}

std::optional<classic::Event> real_or_mark_event(Definitions& definitions, const Source& source,
                                                 const Record& record) {
  if (record.tag == Tag::kText) {
    const uint32_t type = type_number(source, fields_of<format::Text>(record).type);
    return classic::Event{type,
                          definitions.labels.value_of_mark(type, text_of(record, sizeof(format::Text)))};
  }
  if (!std::isfinite(std::bit_cast<double>(record.value))) return std::nullopt;
  return classic::Event{type_number(source, record.operand), static_cast<int64_t>(record.value)};
}

int64_t as_real(int64_t integer, uint64_t& rounded) {
  const auto real = static_cast<double>(integer);
  if (real >= 0x1p63 || static_cast<int64_t>(real) != integer) ++rounded;
  return std::bit_cast<int64_t>(real);
}

void read_definitions(ChunkStore& store, Source& source, Definitions& definitions) {
  for (Cursor cursor(store, source.index.definitions); cursor.next();) {
    const Record& record = cursor.record();
    if (record.tag == kChunkStart) continue;
    source.last_definition_ticks = std::max(source.last_definition_ticks, record.ticks);
    switch (record.tag) {
      case Tag::kClockAnchor: source.anchors.push_back(fields_of<format::ClockAnchor>(record)); break;
      case Tag::kCounterStep: source.has_corrected_ticks = true; break;
      case Tag::kPause:
      case Tag::kRestart: source.pauses.push_back({record.ticks, record.tag == Tag::kPause}); break;
      case Tag::kBarrierExit: source.barrier_ticks = record.ticks; break;
      case Tag::kSizeLimit: source.size_limit_ticks = record.ticks; break;
      case Tag::kStackedType: definitions.stacked_types.insert(type_number(source, record.operand)); break;
      case Tag::kNamedType: define_named_type(definitions, source, record); break;
      case Tag::kTypeLabel: {
        const auto label = fields_of<format::TypeLabel>(record);
        definitions.labels.name_type(type_number(source, label.type), text_of(record, sizeof label));
        break;
      }
      case Tag::kValueLabel: define_value(definitions, source, record); break;
      case Tag::kLocationTypes: {
        auto types = fields_of<format::LocationTypes>(record);
        for (uint32_t* type : {&types.function_type, &types.line_type}) {
          *type = type_number(source, *type);
          definitions.labelled_types.insert(*type);
        }
        definitions.code_locations.add_types(types.function_type, types.line_type);
        definitions.labels.name_type(types.function_type, text_of(record, sizeof types, 0));
        definitions.labels.name_type(types.line_type, text_of(record, sizeof types, 1));
        if (types.line_type != types.function_type) {
          definitions.labels.type(types.line_type).describes = types.function_type;
          definitions.labels.type(types.line_type).is_line = true;
        }
        break;
      }
      case Tag::kFunctionAddress: {
        const auto function = fields_of<format::FunctionAddress>(record);
        definitions.code_locations.add_function(source.number, function.address,
                                                text_of(record, sizeof function, 0),
                                                text_of(record, sizeof function, 1), function.line);
        break;
      }
      case Tag::kModule: definitions.code_locations.add_module(source.number, record); break;
      case Tag::kRegion: {
        const auto region = fields_of<format::Region>(record);
        definitions.regions.define(source, region, text_of(record, sizeof region, 0),
                                   text_of(record, sizeof region, 1), definitions.labels,
                                   definitions.stacked_types);
        break;
      }
      case Tag::kKey:
        definitions.keys.define(source, fields_of<format::Key>(record).key,
                                text_of(record, sizeof(format::Key)));
        break;
      case Tag::kMetric: {
        const auto metric = fields_of<format::Metric>(record);
        definitions.counter_types.insert(type_number(source, metric.type));
        classic::EventType& type = definitions.labels.type(type_number(source, metric.type));
        type.declare(classic::Shape::kCounter);
        if (type.unit.empty()) type.unit = io::as_utf8(text_of(record, sizeof metric));
        break;
      }
      case Tag::kCommunicator: definitions.communicators.define(source, record); break;
      case Tag::kProperty:
        if (text_of(record, 0) == kThreadTaskKey) break;  // read before there were tasks
        if (text_of(record, 0) == "cartesian") {
          definitions.communicators.define_grid(source, text_of(record, 0, 1));
        } else if (text_of(record, 0) == "attribute") {
          define_attribute(definitions, text_of(record, 0, 1));
        } else if (!take_property(text_of(record, 0), text_of(record, 0, 1), source)) {
          ++definitions.unknown_records;
        }
        break;
      case Tag::kClockOffset: {
        const auto clock = fields_of<format::ClockOffset>(record);
        source.clock_readings.push_back(
            {record.ticks, clock.offset_ns, clock.error_ns, clock.reference_task});
        break;
      }
      case Tag::kThreadCpuClock: take_cpu_reading(record, source); break;
      case Tag::kTrack: source.names_tracks = true; break;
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

}  // namespace extrae::raw
