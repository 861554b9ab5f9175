#include "offline/read/paraver/record_parser.h"

#include <algorithm>
#include <cctype>

#include "offline/read/paraver/scanner.h"

namespace extrae::readers::paraver {
namespace {

LineKind kind_named(std::string_view name) {
  switch (name.size() == 1 ? name.front() : '\0') {
    case '1': return LineKind::kState;
    case '2': return LineKind::kEvents;
    case '3': return LineKind::kMessage;
    case 'c':
    case 'C': return LineKind::kCommunicator;
    case 'i':
    case 'I': return LineKind::kIntercommunicator;
    default: return LineKind::kNothing;
  }
}

// Tells another tool's record from a line that is broken.
bool could_name_a_kind(std::string_view name) {
  return !name.empty() && name.size() <= 2 &&
         std::ranges::all_of(name, [](unsigned char byte) { return std::isalnum(byte) != 0; });
}

}  // namespace

const Record& RecordParser::parse(std::string_view line) {
  record_.kind = LineKind::kNothing;
  record_.flaw = nullptr;
  record_.latest_time = 0;
  const bool is_tidy = line.size() > 1 && line[1] == ':';
  if (!is_tidy) line = io::trimmed(line);
  if (line.starts_with("#Paraver (")) refuse(kSecondHeader);
  if (line.empty() || line.starts_with('#')) return record_;

  const size_t colon = is_tidy ? 1 : line.find(':');
  const std::string_view name = is_tidy ? line.substr(0, 1) : io::trimmed(line.substr(0, colon));
  const LineKind kind = kind_named(name);
  if (colon != std::string_view::npos && kind == LineKind::kNothing && could_name_a_kind(name)) {
    refuse(kUnknownKind);
  } else if (colon == std::string_view::npos || kind == LineKind::kNothing ||
             !split(line.substr(colon + 1))) {
    refuse(kMalformed);
  } else if ((kind != LineKind::kState || read_state()) && (kind != LineKind::kEvents || read_events()) &&
             (kind != LineKind::kMessage || read_message())) {
    record_.kind = kind;
  }
  return record_;
}

bool RecordParser::split(std::string_view text) {
  record_.fields.clear();
  Scanner scanner(text);
  do {
    uint64_t number = 0;
    if (!scanner.take_number(number)) return false;
    record_.fields.push_back(number);
  } while (scanner.take(':') && !scanner.at_end());
  return scanner.at_end();
}

// cpu:application:task:thread:begin:end:state
bool RecordParser::read_state() {
  const std::vector<uint64_t>& fields = record_.fields;
  model::State& state = record_.state;
  if (fields.size() != 7 || !fits_32_bits(fields[6])) return refuse(kMalformed);
  if (!read_location(0, state.location) || !read_time(4, state.begin) || !read_time(5, state.end))
    return false;
  if (state.end < state.begin) return refuse(kBackwardState);
  state.state = static_cast<uint32_t>(fields[6]);
  record_.time = state.begin;
  return true;
}

// cpu:application:task:thread:time, then type:value once or more
bool RecordParser::read_events() {
  const std::vector<uint64_t>& fields = record_.fields;
  if (fields.size() < 7 || fields.size() % 2 == 0) return refuse(kMalformed);
  record_.events.clear();
  for (size_t field = 5; field < fields.size(); field += 2) {
    if (!fits_32_bits(fields[field])) return refuse(kMalformed);
    record_.events.emplace_back() = {static_cast<uint32_t>(fields[field]),
                                     static_cast<int64_t>(fields[field + 1])};
  }
  return read_location(0, record_.location) && read_time(4, record_.time);
}

// cpu:application:task:thread:logical:physical for each end, then size:tag
bool RecordParser::read_message() {
  const std::vector<uint64_t>& fields = record_.fields;
  model::Arrow& message = record_.message;
  if (fields.size() != 14) return refuse(kMalformed);
  message.size = fields[12];
  message.tag = static_cast<int64_t>(fields[13]);
  if (message.size > INT64_MAX &&
      fits_32_bits(message.size)) {  // Extrae prints sizes as 32-bit signed numbers
    message.size = static_cast<uint32_t>(message.size);
    record_.flaw = &kNegativeSize;
  }
  if (!read_location(0, message.sender) || !read_time(4, message.sent) || !read_time(5, message.departed) ||
      !read_location(6, message.receiver) || !read_time(10, message.awaited) ||
      !read_time(11, message.received)) {
    return false;
  }
  // Nothing else tells a flow from a message.
  message.is_flow = message.size == 0 && message.tag == 0 && message.awaited == message.received;
  record_.time = message.departed;
  return true;
}

bool RecordParser::read_location(size_t field, model::Location& location) {
  const uint64_t cpu = record_.fields[field];
  const uint64_t application = record_.fields[field + 1];
  // A 0 wraps around, and so fails the same test as a number that is too large.
  const uint64_t task = record_.fields[field + 2] - 1;
  const uint64_t thread = record_.fields[field + 3] - 1;
  if (task >= numbering_.tasks_in(application)) return refuse(kUnknownThread);
  const size_t index = numbering_.first_task_of_application[application - 1] + task;
  const uint32_t first_thread = numbering_.first_thread_of_task[index];
  if (thread >= numbering_.first_thread_of_task[index + 1] - first_thread) return refuse(kUnknownThread);
  location.thread = first_thread + static_cast<uint32_t>(thread);
  location.cpu = cpu - 1 < numbering_.cpus ? static_cast<uint32_t>(cpu - 1) : model::kNoCpu;
  if (cpu > numbering_.cpus) record_.flaw = &kUnknownCpu;
  return true;
}

bool RecordParser::read_time(size_t field, uint64_t& time) {
  if (record_.fields[field] > latest_in_units_) return refuse(kBadTime);
  time = record_.fields[field] * numbering_.ns_per_unit;
  record_.latest_time = std::max(record_.latest_time, time);
  return true;
}

bool RecordParser::refuse(const Flaw& flaw) {
  record_.flaw = &flaw;
  return false;
}

}  // namespace extrae::readers::paraver
