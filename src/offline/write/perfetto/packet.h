// Perfetto's packets, which are all on one sequence.
#pragma once

#include <protozero/pbf_writer.hpp>
#include <string>

#include "offline/io/output_file.h"
#include "offline/io/text.h"
#include "offline/write/perfetto/schema.h"

namespace extrae::writers::perfetto {

using protozero::pbf_writer;

inline constexpr uint32_t kSequence = 1;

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

inline void add_text(pbf_writer& message, uint32_t field, std::string_view text) {
  if (!text.empty()) message.add_string(field, io::as_utf8(text));
}

}  // namespace extrae::writers::perfetto
