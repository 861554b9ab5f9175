// Encodes the events of tracks. They need not be written in order of time: Perfetto sorts them, and keeps the
// order of the file among those of one time.
#pragma once

#include <cstdint>
#include <vector>

#include "offline/write/perfetto/name_table.h"
#include "offline/write/perfetto/schema.h"
#include "offline/write/perfetto/short_message.h"
#include "offline/write/perfetto/tracks.h"

namespace extrae::writers::perfetto {

class EventWriter {
 public:
  EventWriter(NameTable& names, io::OutputFile& file) : names_(names), file_(file) {}

  // A slice's beginning or end, or an instant. An end has no name.
  template <schema::event::Type kType>
  void add(TrackId track, uint64_t time, NameId name, model::Attributes attributes = {}) {
    if (attributes.empty()) [[likely]] {
      add_plain<kType>(track, time, name);
    } else {
      add_annotated(kType, track, time, name, attributes);
    }
  }
  void set_counter(TrackId track, uint64_t time, const model::Metric& metric, const model::Number& value);
  // Two instants and an arrow between them. `received` must not be before it was sent.
  void add_arrow(const model::Arrow& arrow, TrackId sender, TrackId receiver, uint64_t received);

 private:
  template <schema::event::Type kType>
  void add_plain(TrackId track, uint64_t time, NameId name);
  void add_annotated(schema::event::Type type, TrackId track, uint64_t time, NameId name,
                     model::Attributes attributes);
  void annotate(ShortMessage& event, const model::Attribute& attribute);

  NameTable& names_;
  io::OutputFile& file_;
  std::vector<char> long_packet_;
  uint64_t last_flow_ = 0;
};

}  // namespace extrae::writers::perfetto
