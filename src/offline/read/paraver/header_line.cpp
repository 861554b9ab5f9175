#include "offline/read/paraver/header_line.h"

#include <fmt/format.h>

#include <ctime>

#include "offline/read/paraver/scanner.h"
#include "offline/read/paraver/size_limits.h"

namespace extrae::readers::paraver {
namespace {

// It has no zone, so it is taken as local time, which is also how we write it. 0 if it cannot be read.
uint64_t wall_ns_of(const std::string& date) {
  for (const char* format : {"%d/%m/%y at %H:%M", "%d/%m/%Y at %H:%M"}) {
    tm parts{};
    if (strptime(date.c_str(), format, &parts) == nullptr) continue;
    parts.tm_isdst = -1;
    const time_t seconds = mktime(&parts);
    constexpr int64_t kSecond = 1'000'000'000;
    if (seconds > 0 && seconds < INT64_MAX / kSecond) return static_cast<uint64_t>(seconds * kSecond);
  }
  return 0;
}

class HeaderParser {
 public:
  // `fields` is what follows the date.
  HeaderParser(std::string_view fields, const io::LineReader& lines, uint64_t bytes, model::Header& header,
               Flaws& flaws)
      : scanner_(fields),
        lines_(lines),
        bytes_(bytes),
        header_(header),
        topology_(header.topology),
        flaws_(flaws) {}

  Numbering parse() {
    expect(':');
    read_duration();
    expect(':');
    read_nodes();
    expect(':');
    const uint64_t applications = number("the number of applications");
    enforce(kThreadLimit, applications, lines_);
    // Lists of tasks, with counts of communicators after some or none. We go by the communicators' own lines.
    while ((scanner_.take(':') || scanner_.take(',')) && !scanner_.at_end()) {
      const uint64_t count = number("a number of tasks or communicators");
      if (scanner_.take('(')) read_application(count);
    }
    if (!scanner_.at_end()) fail("the end of the line");
    if (applications == 0) fail("at least one application");
    if (numbering_.first_task_of_application.size() - 1 != applications)
      fail("the tasks of " + io::counted(applications, "application"));
    return std::move(numbering_);
  }

 private:
  [[noreturn]] void fail(std::string_view expected) const {
    const std::string_view rest = scanner_.rest();
    throw io::Error(
        fmt::format("{}: the header is not valid: expected {} {}", lines_.place(), expected,
                    rest.empty() ? "by its end" : "before \"" + io::as_one_line(rest.substr(0, 20)) + '"'));
  }

  // A few digits must not ask for gigabytes of empty rows.
  void enforce_in_proportion(const Limit& limit, uint64_t count, uint64_t per_byte = 1) const {
    enforce(limit, count, lines_);
    const uint64_t most = (kRowsOfAnyTrace + bytes_) * per_byte;
    if (count <= most) return;
    throw io::Error(fmt::format("{}: the header announces more than {} {}, the limit for a trace of {}",
                                lines_.place(), most, limit.things, io::counted(bytes_, "byte")));
  }

  void expect(char mark) {
    if (!scanner_.take(mark)) fail(fmt::format("'{}'", mark));
  }

  uint64_t number(std::string_view meaning) {
    uint64_t value = 0;
    if (scanner_.take('-') || !scanner_.take_number(value)) fail(meaning);
    return value;
  }

  void read_duration() {
    const uint64_t end = number("the end time");
    const std::string_view unit = scanner_.take_word();
    if (unit.empty() || unit == "_us") {
      numbering_.ns_per_unit = 1'000;
    } else if (unit == "_ms") {
      numbering_.ns_per_unit = 1'000'000;
    } else if (unit == "_s") {
      numbering_.ns_per_unit = 1'000'000'000;
    } else if (unit != "_ns") {
      fail("a unit of _ns, _us, _ms or _s");
    }
    if (end > kLatestTime / numbering_.ns_per_unit) fail("an end time below 2^63 ns");
    header_.duration = end * numbering_.ns_per_unit;
  }

  void read_nodes() {
    const uint64_t count = number("the number of nodes");
    enforce_in_proportion(kNodeLimit, count);
    const bool lists_cpus = scanner_.take('(');
    for (uint64_t node = 0; node < count; ++node) {
      if (lists_cpus && node > 0) expect(',');
      const uint64_t cpus = lists_cpus ? number("a number of cpus") : 1;
      enforce(kCpuLimit, cpus, lines_);
      enforce_in_proportion(kCpuLimit, numbering_.cpus += cpus, kCpusForEachRow);
      topology_.nodes.push_back({"", static_cast<uint32_t>(cpus)});
    }
    if (lists_cpus && count == 0) scanner_.take('0');
    if (lists_cpus) expect(')');
    if (count == 0) topology_.nodes.emplace_back();
  }

  void read_application(uint64_t tasks) {
    enforce(kThreadLimit, tasks, lines_);
    for (uint64_t task = 0; task < tasks; ++task) {
      if (task > 0) expect(',');
      const uint64_t threads = number("a number of threads");
      expect(':');
      add_task(threads, number("a node"));
    }
    if (tasks == 0) add_task(0, 0);
    expect(')');
    numbering_.first_task_of_application.push_back(static_cast<uint32_t>(topology_.tasks.size()));
  }

  void add_task(uint64_t threads, uint64_t node) {
    if (threads == 0) {
      flaws_.add(kTaskWithoutThreads, lines_);
      numbering_.added_threads.push_back(static_cast<uint32_t>(topology_.threads.size()));
      threads = 1;
    }
    enforce(kThreadLimit, threads, lines_);
    enforce_in_proportion(kThreadLimit, topology_.threads.size() + threads);
    const bool is_known = node <= topology_.nodes.size();
    if (!is_known && numbering_.cpus > 0) flaws_.add(kUnknownNode, lines_);
    topology_.threads.resize(topology_.threads.size() + threads,
                             {.task = static_cast<uint32_t>(topology_.tasks.size()), .name = ""});
    topology_.tasks.push_back(
        {.application = static_cast<uint32_t>(numbering_.first_task_of_application.size() - 1),
         .node = is_known && node > 0 ? static_cast<uint32_t>(node - 1) : 0,
         .thread_count = static_cast<uint32_t>(threads)});
    numbering_.first_thread_of_task.push_back(static_cast<uint32_t>(topology_.threads.size()));
  }

  Scanner scanner_;
  const io::LineReader& lines_;
  uint64_t bytes_;
  model::Header& header_;
  model::Topology& topology_;
  Flaws& flaws_;
  Numbering numbering_;
};

}  // namespace

std::string_view find_header_line(io::LineReader& lines) {
  for (std::string_view line; lines.next(line);) {
    line = io::trimmed(line);
    if (line.starts_with("#Paraver")) return line;
    if (!line.empty() && !line.starts_with('#')) break;
  }
  const std::string_view reason = lines.input().damage().empty() ? "a Paraver trace starts with #Paraver"
                                                                 : std::string_view(lines.input().damage());
  throw io::Error(fmt::format("{}: no header: {}", lines.place(), reason));
}

Numbering read_header_line(io::LineReader& lines, uint64_t bytes, model::Header& header, Flaws& flaws) {
  const std::string_view line = find_header_line(lines);
  const size_t open = line.find('(');
  const size_t close = line.find(')', open);
  if (close == std::string_view::npos)
    throw io::Error(lines.place() + ": the header is not valid: expected a date in parentheses");
  header.start_wall_ns = wall_ns_of(std::string(line.substr(open + 1, close - open - 1)));
  return HeaderParser(line.substr(close + 1), lines, bytes, header, flaws).parse();
}

}  // namespace extrae::readers::paraver
