#include "offline/write/perfetto/name_table.h"

#include "offline/write/perfetto/packet.h"

namespace extrae::writers::perfetto {
namespace {

void intern(pbf_writer& data, uint32_t table, uint32_t id, std::string_view text) {
  pbf_writer entry(data, table);
  entry.add_uint32(schema::interned_name::kId, id);
  add_text(entry, schema::interned_name::kText, text);
}

}  // namespace

void NameTable::clear() {
  events_ = decltype(events_)(SIZE_MAX);
  labels_.clear();
  keys_.clear();
  last_number_ = kFlowEndName;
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

NameId NameTable::add(uint32_t table, std::string_view text, const model::SourceLine* source) {
  ++last_number_;
  write_packet(file_, [&](pbf_writer& packet) {
    packet.add_uint32(schema::packet::kSequenceFlags, schema::packet::kNeedsInternedData);
    pbf_writer data(packet, schema::packet::kInternedData);
    intern(data, table, last_number_, text);
    if (source == nullptr) return;
    pbf_writer location(data, schema::interned_data::kSourceLocation);
    location.add_uint32(schema::source_location::kId, last_number_);
    add_text(location, schema::source_location::kFile, source->file);
    location.add_uint32(schema::source_location::kLine, source->line);
  });
  return {last_number_, source != nullptr};
}

NameId NameTable::add_event(const model::Label& name) {
  if (is_full()) clear();
  NameId& id = events_.of(name);
  if (name.definition == nullptr)
    return id = add(schema::interned_data::kEventName, header_.state_name(static_cast<uint32_t>(name.id)));
  const model::Region region{static_cast<const model::Category*>(name.definition), name.id};
  return id = add(schema::interned_data::kEventName, region.name(), region.source());
}

uint32_t NameTable::of_key(const model::Key& key) {
  uint32_t& number = keys_[&key];
  if (number != 0) return number;
  const std::string name = key.identifier.empty() ? key.name_with_unit() : key.identifier;
  return number = add(schema::interned_data::kAnnotationName, name).number;
}

uint32_t NameTable::of_label(const model::Label& label) {
  uint32_t& number = labels_[label];
  if (number == 0) number = add(schema::interned_data::kAnnotationText, label.text()).number;
  return number;
}

}  // namespace extrae::writers::perfetto
