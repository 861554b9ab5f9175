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
enum AnnotationName : uint32_t { kSizeName = 1, kTagName, kFirstMpiParameterName };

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

// An event holds only numbers. The longest, an MPI call, stays under 120 bytes.
template <typename Fill>
void write_event(io::OutputFile& file, schema::event::Type type, TrackId track, uint64_t time, Fill fill) {
  ShortMessage trace(file.reserve(ShortMessage::kMostSize));
  trace.add_message(schema::trace::kPacket, [&](ShortMessage& packet) {
    packet.add_unsigned(schema::packet::kTimestamp, time);
    packet.add_unsigned(schema::packet::kSequenceId, kSequence);
    if (type == schema::event::kSliceBegin || type == schema::event::kInstant) {
      packet.add_unsigned(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    }
    packet.add_message(schema::packet::kTrackEvent, [&](ShortMessage& event) {
      event.add_unsigned(schema::event::kType, type);
      event.add_unsigned(schema::event::kTrackUuid, static_cast<uint64_t>(track));
      fill(event);
    });
  });
  file.advance_to(trace.end());
}

void add_text(pbf_writer& message, uint32_t field, std::string_view text) {
  if (!text.empty()) message.add_string(field, io::as_utf8(text));
}

void intern(pbf_writer& data, schema::interned_data::Field table, uint32_t id, std::string_view text) {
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

void annotate(pbf_writer& event, uint32_t name, const SliceArgument& argument) {
  pbf_writer annotation(event, schema::event::kAnnotation);
  annotation.add_uint32(schema::annotation::kNameId, name);
  if (const auto* integer = std::get_if<int64_t>(&argument.value)) {
    annotation.add_int64(schema::annotation::kSignedValue, *integer);
  } else if (const auto* real = std::get_if<double>(&argument.value)) {
    annotation.add_double(schema::annotation::kDoubleValue, *real);
  } else {
    add_text(annotation, schema::annotation::kStringValue, std::get<std::string>(argument.value));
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
  argument_names_.clear();
  write_packet(file_, [](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kClearsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, schema::interned_data::kEventName, kSendName, "Send");
    intern(data, schema::interned_data::kEventName, kReceiveName, "Receive");
    intern(data, schema::interned_data::kEventName, kFlowBeginName, "Flow begins");
    intern(data, schema::interned_data::kEventName, kFlowEndName, "Flow ends");
    intern(data, schema::interned_data::kAnnotationName, kSizeName, "size");
    intern(data, schema::interned_data::kAnnotationName, kTagName, "tag");
    uint32_t id = kFirstMpiParameterName;
    for (const analysis::MpiParameter& parameter : analysis::kMpiParameters)
      intern(data, schema::interned_data::kAnnotationName, id++, parameter.name);
  });
}

void PacketWriter::begin_slice(TrackId track, uint64_t time, NameId name) {
  write_event(file_, schema::event::kSliceBegin, track, time, [&](ShortMessage& event) {
    event.add_unsigned(schema::event::kNameId, name.number);
    if (name.has_source) event.add_unsigned(schema::event::kSourceLocationId, name.number);
  });
}

uint32_t PacketWriter::argument_name(std::string_view name) {
  if (const auto known = argument_names_.find(name); known != argument_names_.end()) return known->second;
  const auto id = static_cast<uint32_t>(kFirstMpiParameterName + analysis::kMpiParameters.size() +
                                        argument_names_.size());
  write_packet(file_, [&](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, schema::interned_data::kAnnotationName, id, name);
  });
  argument_names_.emplace(name, id);
  return id;
}

void PacketWriter::begin_slice(TrackId track, uint64_t time, NameId name,
                               std::span<const SliceArgument> arguments) {
  std::vector<uint32_t> names;
  for (const SliceArgument& argument : arguments) names.push_back(argument_name(argument.name));
  write_packet(file_, [&](pbf_writer& packet) {
    packet.add_uint64(schema::packet::kTimestamp, time);
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    pbf_writer event(packet, schema::packet::kTrackEvent);
    event.add_uint32(schema::event::kType, schema::event::kSliceBegin);
    event.add_uint64(schema::event::kTrackUuid, static_cast<uint64_t>(track));
    event.add_uint32(schema::event::kNameId, name.number);
    for (size_t index = 0; index < arguments.size(); ++index) annotate(event, names[index], arguments[index]);
  });
}

void PacketWriter::begin_call(TrackId track, uint64_t time, NameId name,
                              std::span<const MpiArgument> arguments) {
  write_event(file_, schema::event::kSliceBegin, track, time, [&](ShortMessage& event) {
    event.add_unsigned(schema::event::kNameId, name.number);
    for (const MpiArgument& argument : arguments) {
      event.add_message(schema::event::kAnnotation, [&](ShortMessage& annotation) {
        annotation.add_unsigned(schema::annotation::kNameId, kFirstMpiParameterName + argument.parameter);
        annotation.add_signed(schema::annotation::kSignedValue, argument.value);
      });
    }
  });
}

void PacketWriter::add_instant(TrackId track, uint64_t time, NameId name) {
  write_event(file_, schema::event::kInstant, track, time,
              [&](ShortMessage& event) { event.add_unsigned(schema::event::kNameId, name.number); });
}

void PacketWriter::end_slice(TrackId track, uint64_t time) {
  write_event(file_, schema::event::kSliceEnd, track, time, [](ShortMessage&) {});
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
