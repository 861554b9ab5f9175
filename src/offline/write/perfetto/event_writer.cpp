#include "offline/write/perfetto/event_writer.h"

#include "offline/write/perfetto/packet.h"

namespace extrae::writers::perfetto {
namespace {

template <int kLengthBytes, typename Fill>
const char* put_event(char* out, uint32_t type, TrackId track, uint64_t time, Fill fill) {
  ShortMessage trace(out);
  trace.add_message<kLengthBytes>(schema::trace::kPacket, [&](ShortMessage& packet) {
    packet.add_unsigned(schema::packet::kTimestamp, time);
    packet.add_unsigned(schema::packet::kSequenceId, kSequence);
    if (kLengthBytes > 1 || type == schema::event::kSliceBegin || type == schema::event::kInstant) {
      packet.add_unsigned(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    }
    packet.add_message<kLengthBytes>(schema::packet::kTrackEvent, [&](ShortMessage& event) {
      event.add_unsigned(schema::event::kType, type);
      event.add_unsigned(schema::event::kTrackUuid, static_cast<uint64_t>(track));
      fill(event);
    });
  });
  return trace.end();
}

// For an event of a few numbers.
template <typename Fill>
[[gnu::flatten]] void write_event(io::OutputFile& file, schema::event::Type type, TrackId track,
                                  uint64_t time, Fill fill) {
  file.advance_to(put_event<1>(file.reserve(ShortMessage::kMostSize), type, track, time, fill));
}

void put_name(ShortMessage& event, NameId name) {
  if (name.number != 0) event.add_unsigned(schema::event::kNameId, name.number);
  if (name.has_source) event.add_unsigned(schema::event::kSourceLocationId, name.number);
}

void annotate_message(ShortMessage& event, uint64_t size, int64_t tag) {
  event.add_message(schema::event::kAnnotation, [&](ShortMessage& annotation) {
    annotation.add_unsigned(schema::annotation::kNameId, kSizeName);
    annotation.add_unsigned(schema::annotation::kUnsignedValue, size);
  });
  event.add_message(schema::event::kAnnotation, [&](ShortMessage& annotation) {
    annotation.add_unsigned(schema::annotation::kNameId, kTagName);
    annotation.add_signed(schema::annotation::kSignedValue, tag);
  });
}

}  // namespace

void EventWriter::annotate(ShortMessage& event, const model::Attribute& attribute) {
  const auto fill = [&](ShortMessage& annotation) {
    annotation.add_unsigned(schema::annotation::kNameId, names_.of_key(*attribute.key));
    const auto* integer = std::get_if<int64_t>(&attribute.value);
    if (integer != nullptr && attribute.key->decimals == 0) {
      annotation.add_signed(schema::annotation::kSignedValue, *integer);
    } else if (integer != nullptr) {
      annotation.add_double(schema::annotation::kDoubleValue, attribute.key->real(*integer));
    } else if (const auto* real = std::get_if<double>(&attribute.value)) {
      annotation.add_double(schema::annotation::kDoubleValue, *real);
    } else if (const auto* label = std::get_if<model::Label>(&attribute.value)) {
      annotation.add_unsigned(schema::annotation::kStringValueId, names_.of_label(*label));
    } else {
      annotation.add_string(schema::annotation::kStringValue, std::get<std::string>(attribute.value));
    }
  };
  if (std::holds_alternative<std::string>(attribute.value)) {
    event.add_message<4>(schema::event::kAnnotation, fill);
  } else {
    event.add_message(schema::event::kAnnotation, fill);
  }
}

template <schema::event::Type kType>
[[gnu::flatten]] void EventWriter::add_plain(TrackId track, uint64_t time, NameId name) {
  write_event(file_, kType, track, time, [name](ShortMessage& event) {
    if (kType != schema::event::kSliceEnd) put_name(event, name);
  });
}
template void EventWriter::add_plain<schema::event::kSliceBegin>(TrackId, uint64_t, NameId);
template void EventWriter::add_plain<schema::event::kSliceEnd>(TrackId, uint64_t, NameId);
template void EventWriter::add_plain<schema::event::kInstant>(TrackId, uint64_t, NameId);

[[gnu::noinline]] void EventWriter::add_annotated(schema::event::Type type, TrackId track, uint64_t time,
                                                  NameId name, model::Attributes attributes) {
  constexpr size_t kBytesOfAnnotation = 32;
  size_t most_size = ShortMessage::kMostSize;
  for (const model::Attribute& attribute : attributes) {
    const auto* text = std::get_if<std::string>(&attribute.value);
    most_size += kBytesOfAnnotation + (text != nullptr ? text->size() : 0);
  }
  // It is made outside the file, so the names that it is the first to use are written before it.
  if (long_packet_.size() < most_size) long_packet_.resize(most_size);
  const char* end = put_event<4>(long_packet_.data(), type, track, time, [&](ShortMessage& event) {
    put_name(event, name);
    for (const model::Attribute& attribute : attributes) annotate(event, attribute);
  });
  file_.write(std::string_view(long_packet_.data(), end));
}

void EventWriter::set_counter(TrackId track, uint64_t time, const model::Metric& metric,
                              const model::Number& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  write_event(file_, schema::event::kCounter, track, time, [&](ShortMessage& event) {
    if (integer != nullptr && metric.decimals == 0) {
      event.add_signed(schema::event::kCounterValue, *integer);
    } else {
      event.add_double(schema::event::kDoubleCounterValue,
                       integer != nullptr ? metric.real(*integer) : std::get<double>(value));
    }
  });
}

void EventWriter::add_arrow(const model::Arrow& arrow, TrackId sender, TrackId receiver, uint64_t received) {
  ++last_flow_;
  const auto write_end = [&](TrackId track, uint64_t time, EventName name, schema::event::Field flow_field) {
    write_event(file_, schema::event::kInstant, track, time, [&](ShortMessage& event) {
      event.add_unsigned(schema::event::kNameId, name);
      event.add_fixed64(flow_field, last_flow_);
      if (!arrow.is_flow) annotate_message(event, arrow.size, arrow.tag);
    });
  };
  write_end(sender, arrow.sent, arrow.is_flow ? kFlowBeginName : kSendName, schema::event::kFlowId);
  write_end(receiver, received, arrow.is_flow ? kFlowEndName : kReceiveName,
            schema::event::kTerminatingFlowId);
}

}  // namespace extrae::writers::perfetto
