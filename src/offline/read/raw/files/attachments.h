// What a run file holds beside the records. Those with fields are protocol buffers, and all are untrusted.
#pragma once

#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>

#include "offline/read/raw/files/indexed_run.h"

namespace extrae::raw {

inline constexpr const char* kNamesAttachment = "names";
inline constexpr const char* kLabelsAttachment = "labels";
inline constexpr const char* kJournalAttachment = "journal";
inline constexpr const char* kWorkflowAttachment = "workflow";

// Empty if the run has none of that name.
inline std::string_view attachment_of(const IndexedRun& run, const char* name) {
  const auto found = run.attachments.find(name);
  return found != run.attachments.end() ? found->second : std::string_view();
}

// Calls `number(field, value)` for each integer of a message, and `text(field, bytes)` for each text or inner
// message. Throws io::Error if it is malformed.
void for_each_field(std::string_view message, auto number, auto text) {
  try {
    for (protozero::pbf_reader reader(message.data(), message.size()); reader.next();) {
      const uint32_t field = reader.tag();
      if (reader.wire_type() == protozero::pbf_wire_type::varint) {
        number(field, reader.get_uint64());
      } else if (reader.wire_type() == protozero::pbf_wire_type::length_delimited) {
        const protozero::data_view bytes = reader.get_view();
        text(field, std::string_view(bytes.data(), bytes.size()));
      } else {
        reader.skip();
      }
    }
  } catch (const protozero::exception&) {
    throw io::Error("they are malformed");
  }
}

inline constexpr auto kIgnoreFields = [](uint32_t /*field*/, auto /*value*/) {};

}  // namespace extrae::raw
