// Turns the JSON into events, one at a time.
#pragma once

#include <functional>
#include <optional>

#include "offline/io/findings.h"
#include "offline/model/definitions.h"
#include "offline/read/chrome/source.h"

namespace extrae::readers::chrome {

struct Argument {
  std::string key;   // with dots between those of nested objects
  std::string text;  // a number or an array is as JSON spells it
  model::ValueType type = model::ValueType::kText;
};

// Writers differ in what they quote, so a field is text, and empty if it is absent. All text is UTF-8.
struct Event {
  uint64_t offset = 0;
  std::string phase, name, category, pid, tid, time, duration, id, scope, bind_id;
  bool has_local_id = false;
  bool flows_in = false;
  bool flows_out = false;
  std::span<const Argument> arguments;
};

// Returns the time of day at which the events' clock was 0, in nanoseconds, if the file gives it.
std::optional<int64_t> parse_events(Source& source, const std::function<void(const Event&)>& take,
                                    io::Findings& findings);

}  // namespace extrae::readers::chrome
