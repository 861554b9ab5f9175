#include "offline/write/perfetto/packet_writer.h"

#include <protozero/pbf_writer.hpp>
#include <string>
#include <vector>

#include "offline/io/text.h"
#include "offline/write/perfetto/schema.h"
#include "offline/write/perfetto/short_message.h"

namespace extrae::writers::perfetto {
namespace {

using protozero::pbf_writer;

constexpr uint32_t kSequence = 1;

// Names that are always defined. Those of events and of annotations are numbered apart.
enum EventName : uint32_t { kSendName = 1, kReceiveName, kFlowBeginName, kFlowEndName };
enum AnnotationName : uint32_t { kSizeName = 1, kTagName };

// For packets with text, which may be of any length.
template <typename Fill>
void write_packet(io::OutputFile& file, Fill fill) {
  std::string bytes;
  {
    pbf_writer trace(bytes);
    pbf_writer packet(trace, schema::trace::kPacket);
    packet.add_uint32(schema::packet::kSequenceId, kSequence);
    fill(packet);
  }
  file.write(bytes);
}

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

void add_text(pbf_writer& message, uint32_t field, std::string_view text) {
  if (!text.empty()) message.add_string(field, io::as_utf8(text));
}

void intern(pbf_writer& data, uint32_t table, uint32_t id, std::string_view text) {
  pbf_writer entry(data, table);
  entry.add_uint32(schema::interned_name::kId, id);
  add_text(entry, schema::interned_name::kText, text);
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

void annotate(ShortMessage& event, const Argument& argument) {
  const auto fill = [&](ShortMessage& annotation) {
    annotation.add_unsigned(schema::annotation::kNameId, static_cast<uint32_t>(argument.name));
    if (const auto* integer = std::get_if<int64_t>(&argument.value)) {
      annotation.add_signed(schema::annotation::kSignedValue, *integer);
    } else if (const auto* real = std::get_if<double>(&argument.value)) {
      annotation.add_double(schema::annotation::kDoubleValue, *real);
    } else if (const auto* id = std::get_if<TextId>(&argument.value)) {
      annotation.add_unsigned(schema::annotation::kStringValueId, static_cast<uint32_t>(*id));
    } else {
      annotation.add_string(schema::annotation::kStringValue, std::get<std::string_view>(argument.value));
    }
  };
  if (std::holds_alternative<std::string_view>(argument.value)) {
    event.add_message<4>(schema::event::kAnnotation, fill);
  } else {
    event.add_message(schema::event::kAnnotation, fill);
  }
}

}  // namespace

PacketWriter::PacketWriter(io::OutputFile& file) : file_(file) { forget_names(); }

template <typename Fill>
TrackId PacketWriter::write_descriptor(Fill fill) {
  ++last_track_;
  write_packet(file_, [&](pbf_writer& packet) {
    pbf_writer descriptor(packet, schema::packet::kTrackDescriptor);
    descriptor.add_uint64(schema::track::kUuid, last_track_);
    fill(descriptor);
  });
  return TrackId{last_track_};
}

TrackId PacketWriter::add_process(uint32_t pid, std::string_view name, std::span<const std::string> labels) {
  return write_descriptor([&](pbf_writer& descriptor) {
    pbf_writer process(descriptor, schema::track::kProcess);
    process.add_uint32(schema::process::kPid, pid);
    add_text(process, schema::process::kName, name);
    for (const std::string& label : labels) add_text(process, schema::process::kLabel, label);
  });
}

TrackId PacketWriter::add_thread(uint32_t pid, uint32_t tid, std::string_view name) {
  return write_descriptor([&](pbf_writer& descriptor) {
    pbf_writer thread(descriptor, schema::track::kThread);
    thread.add_uint32(schema::thread::kPid, pid);
    thread.add_uint32(schema::thread::kTid, tid);
    add_text(thread, schema::thread::kName, name);
  });
}

TrackId PacketWriter::add_track(const ChildTrack& track) {
  return write_descriptor([&](pbf_writer& descriptor) {
    descriptor.add_uint64(schema::track::kParentUuid, static_cast<uint64_t>(track.parent));
    add_text(descriptor, schema::track::kName, track.name);
    add_text(descriptor, schema::track::kDescription, track.description);
    descriptor.add_int32(schema::track::kSiblingOrderRank, track.rank);
    if (track.kind == TrackKind::kGroup) {
      descriptor.add_enum(schema::track::kChildOrdering, schema::track::kOrderByRank);
    }
    // A nested writer would drop the message for being empty, and its presence is what counts.
    if (track.kind == TrackKind::kCounter) {
      std::string fields;
      pbf_writer counter(fields);
      add_text(counter, schema::counter::kUnitName, track.unit);
      descriptor.add_message(schema::track::kCounter, fields);
    }
    if (track.kind == TrackKind::kSlices) {
      descriptor.add_enum(schema::track::kSiblingMergeBehavior, schema::track::kNeverMerge);
    }
  });
}

NameId PacketWriter::add_name(std::string_view name, const model::SourceLine* source) {
  ++last_name_;
  write_packet(file_, [&](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, schema::interned_data::kEventName, last_name_, name);
    if (source == nullptr) return;
    pbf_writer location(data, schema::interned_data::kSourceLocation);
    location.add_uint32(schema::source_location::kId, last_name_);
    add_text(location, schema::source_location::kFile, source->file);
    location.add_uint32(schema::source_location::kLine, source->line);
  });
  return {last_name_, source != nullptr};
}

void PacketWriter::forget_names() {
  last_name_ = kFlowEndName;

  write_packet(file_, [](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kClearsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, schema::interned_data::kEventName, kSendName, "Send");
    intern(data, schema::interned_data::kEventName, kReceiveName, "Receive");
    intern(data, schema::interned_data::kEventName, kFlowBeginName, "Flow begins");
    intern(data, schema::interned_data::kEventName, kFlowEndName, "Flow ends");
    intern(data, schema::interned_data::kAnnotationName, kSizeName, "size");
    intern(data, schema::interned_data::kAnnotationName, kTagName, "tag");
  });
}

TextId PacketWriter::add_to_table(uint32_t table, std::string_view text) {
  ++last_name_;
  write_packet(file_, [&](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, table, last_name_, text);
  });
  return TextId{last_name_};
}

TextId PacketWriter::add_argument_name(std::string_view name) {
  return add_to_table(schema::interned_data::kAnnotationName, name);
}

TextId PacketWriter::add_argument_text(std::string_view text) {
  return add_to_table(schema::interned_data::kAnnotationText, text);
}

void PacketWriter::write_with_arguments(uint32_t type, TrackId track, uint64_t time, NameId name,
                                        std::span<const Argument> arguments) {
  constexpr size_t kBytesOfArgument = 32;
  size_t most_size = ShortMessage::kMostSize;
  for (const Argument& argument : arguments) {
    const auto* text = std::get_if<std::string_view>(&argument.value);
    most_size += kBytesOfArgument + (text != nullptr ? text->size() : 0);
  }
  if (long_packet_.size() < most_size) long_packet_.resize(most_size);
  const char* end = put_event<4>(long_packet_.data(), type, track, time, [&](ShortMessage& event) {
    put_name(event, name);
    for (const Argument& argument : arguments) annotate(event, argument);
  });
  file_.write(std::string_view(long_packet_.data(), end));
}

void PacketWriter::begin_slice(TrackId track, uint64_t time, NameId name,
                               std::span<const Argument> arguments) {
  if (!arguments.empty())
    return write_with_arguments(schema::event::kSliceBegin, track, time, name, arguments);
  write_event(file_, schema::event::kSliceBegin, track, time,
              [&](ShortMessage& event) { put_name(event, name); });
}

void PacketWriter::end_slice(TrackId track, uint64_t time, std::span<const Argument> arguments) {
  if (!arguments.empty()) return write_with_arguments(schema::event::kSliceEnd, track, time, {}, arguments);
  write_event(file_, schema::event::kSliceEnd, track, time, [](ShortMessage&) {});
}

void PacketWriter::add_instant(TrackId track, uint64_t time, NameId name,
                               std::span<const Argument> arguments) {
  if (!arguments.empty()) return write_with_arguments(schema::event::kInstant, track, time, name, arguments);
  write_event(file_, schema::event::kInstant, track, time,
              [&](ShortMessage& event) { put_name(event, name); });
}

void PacketWriter::set_counter(TrackId track, uint64_t time, int64_t value) {
  write_event(file_, schema::event::kCounter, track, time,
              [&](ShortMessage& event) { event.add_signed(schema::event::kCounterValue, value); });
}

void PacketWriter::set_counter(TrackId track, uint64_t time, double value) {
  write_event(file_, schema::event::kCounter, track, time,
              [&](ShortMessage& event) { event.add_double(schema::event::kDoubleCounterValue, value); });
}

void PacketWriter::add_message(MessageEnd send, MessageEnd receive, uint64_t size, int64_t tag) {
  ++last_flow_;
  const auto write_end = [&](MessageEnd end, EventName name, schema::event::Field flow_field) {
    write_event(file_, schema::event::kInstant, end.track, end.time, [&](ShortMessage& event) {
      event.add_unsigned(schema::event::kNameId, name);
      event.add_fixed64(flow_field, last_flow_);
      annotate_message(event, size, tag);
    });
  };
  write_end(send, kSendName, schema::event::kFlowId);
  write_end(receive, kReceiveName, schema::event::kTerminatingFlowId);
}

void PacketWriter::add_flow(MessageEnd send, MessageEnd receive) {
  ++last_flow_;
  const auto write_end = [&](MessageEnd place, EventName name, schema::event::Field flow_field) {
    write_event(file_, schema::event::kInstant, place.track, place.time, [&](ShortMessage& event) {
      event.add_unsigned(schema::event::kNameId, name);
      event.add_fixed64(flow_field, last_flow_);
    });
  };
  write_end(send, kFlowBeginName, schema::event::kFlowId);
  write_end(receive, kFlowEndName, schema::event::kTerminatingFlowId);
}

}  // namespace extrae::writers::perfetto
