// The lines of a .prv after its header, as the model's records.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "offline/classic/trace.h"
#include "offline/read/paraver/flaws.h"
#include "offline/read/paraver/header_line.h"
#include "offline/read/paraver/size_limits.h"

namespace extrae::readers::paraver {

enum class LineKind : uint8_t { kNothing, kState, kEvents, kMessage, kCommunicator, kIntercommunicator };

// Only the members that belong to its kind are current. One is reused for all lines.
struct Record {
  LineKind kind = LineKind::kNothing;
  // With kNothing, why the line is left out. With another kind, what was repaired.
  const Flaw* flaw = nullptr;
  std::vector<uint64_t> fields;  // after the kind
  uint64_t time = 0;             // which orders it
  uint64_t latest_time = 0;
  model::Location location;  // of the events
  std::vector<classic::Event> events;
  model::State state;
  model::Arrow message;

  bool is_timed() const {
    return kind == LineKind::kState || kind == LineKind::kEvents || kind == LineKind::kMessage;
  }
};

class RecordParser {
 public:
  explicit RecordParser(const Numbering& numbering)
      : numbering_(numbering), latest_in_units_(kLatestTime / numbering.ns_per_unit) {}

  // Valid until the next call.
  const Record& parse(std::string_view line);

 private:
  bool split(std::string_view text);
  bool read_state();
  bool read_events();
  bool read_message();
  bool read_location(size_t field, model::Location& location);
  bool read_time(size_t field, uint64_t& time);
  bool refuse(const Flaw& flaw);

  const Numbering& numbering_;
  uint64_t latest_in_units_;
  Record record_;
};

}  // namespace extrae::readers::paraver
