#include "support/prv_file.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <numeric>
#include <sstream>
#include <stdexcept>

namespace test {
namespace {

constexpr int64_t kCpuTimeType = 40000905;

// Cheaper than an assertion, of which a large trace would make millions.
void demand(bool condition, const char* what, const std::string& line) {
  if (!condition) throw std::runtime_error(std::string(what) + ": " + line.substr(0, 200));
}

// The numbers of a text in which single characters separate them.
Values numbers_in(const std::string& text) {
  Values numbers;
  const char* end = text.data() + text.size();
  for (const char* next = text.data(); next < end; ++next) {
    const auto parsed = std::from_chars(next, end, numbers.emplace_back());
    demand(parsed.ec == std::errc(), "not a number", text);
    next = parsed.ptr;
  }
  return numbers;
}

int64_t sum(const Values& values, int64_t count) {
  return std::accumulate(values.begin(), values.begin() + count, int64_t{0});
}
int64_t sum(const Values& values) { return sum(values, std::ssize(values)); }

class RecordReader {
 public:
  explicit RecordReader(PrvFile& trace) : trace_(trace) {}

  void read_header(const std::string& line) {
    demand(line.starts_with("#Paraver ("), "no header", line);
    std::string rest = line.substr(line.find("):") + 2);
    rest.erase(rest.find("_ns"), 3);
    std::erase(rest, ')');
    const Values numbers = numbers_in(rest);
    size_t next = 0;
    trace_.duration = numbers.at(next++);
    for (int64_t nodes = numbers.at(next++); nodes > 0; --nodes)
      trace_.cpus_of_nodes.push_back(numbers.at(next++));
    for (int64_t applications = numbers.at(next++); applications > 0; --applications) {
      trace_.tasks_of_applications.push_back(numbers.at(next++));
      for (int64_t tasks = trace_.tasks_of_applications.back(); tasks > 0; --tasks) {
        first_rows_.push_back(rows_);
        trace_.threads_of_tasks.push_back(numbers.at(next++));
        rows_ += trace_.threads_of_tasks.back();
        const int64_t node = numbers.at(next++);
        demand(trace_.threads_of_tasks.back() > 0 && node > 0 && node <= std::ssize(trace_.cpus_of_nodes),
               "bad task", line);
      }
    }
    demand(next + 1 == numbers.size(), "bad header", line);
    busy_until_.resize(rows_);
  }

  void read_record(const std::string& line) {
    if (line.starts_with("c:")) return;
    const Values fields = numbers_in(line);
    ++line_number_;
    demand(fields.size() >= 8, "short record", line);
    const size_t row = row_at(fields, 1, line);
    const int64_t time = fields[fields[0] == 3 ? 6 : 5];
    demand(now_ <= time && time <= trace_.duration, "out of order", line);
    now_ = time;
    if (fields[0] == 1 && fields.size() == 8) {
      demand(busy_until_[row] <= time && time <= fields[6] && fields[6] <= trace_.duration, "bad state",
             line);
      busy_until_[row] = fields[6];
      trace_.states.push_back({row, time, fields[6], fields[7]});
    } else if (fields[0] == 3 && fields.size() == 15) {
      demand(fields[5] <= fields[12] && fields[12] <= trace_.duration && fields[13] >= 0, "bad message",
             line);
      trace_.messages.push_back(
          {row, row_at(fields, 7, line), fields[5], fields[12], fields[13], fields[14]});
    } else {
      demand(fields[0] == 2 && fields.size() % 2 == 0, "bad record", line);
      for (size_t index = 6; index < fields.size(); index += 2) {
        demand(fields[index] >= 0, "negative type", line);
        (fields[index] == kCpuTimeType ? trace_.cpu_times : trace_.events)
            .push_back({row, fields[1], time, fields[index], fields[index + 1], line_number_});
      }
    }
  }

 private:
  size_t row_at(const Values& fields, size_t index, const std::string& line) const {
    const int64_t application = fields[index + 1];
    demand(fields[index] >= 0 && fields[index] <= sum(trace_.cpus_of_nodes), "bad cpu", line);
    demand(fields[index + 2] >= 1 && fields[index + 2] <= trace_.tasks_of_applications.at(application - 1),
           "bad task", line);
    const int64_t task = sum(trace_.tasks_of_applications, application - 1) + fields[index + 2] - 1;
    demand(fields[index + 3] >= 1 && fields[index + 3] <= trace_.threads_of_tasks[task], "bad thread", line);
    return first_rows_[task] + fields[index + 3] - 1;
  }

  PrvFile& trace_;
  Values first_rows_;
  int64_t rows_ = 0;
  Values busy_until_;
  int64_t now_ = 0;
  size_t line_number_ = 0;
};

void read_labels(std::ifstream file, PrvFile& trace) {
  std::string block;
  int64_t type = 0;
  for (std::string line; std::getline(file, line);) {
    if (line.empty() || line.starts_with("PRECISION ")) continue;
    if (line.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == std::string::npos) {
      block = line;
      continue;
    }
    std::istringstream words(line);
    int64_t number = 0;
    std::string text;
    if (block == "EVENT_TYPE") {
      demand(words >> number >> type >> std::ws && std::getline(words, text), "bad type", line);
      demand(trace.type_names.emplace(type, text).second, "type listed twice", line);
    } else if (block == "VALUES") {
      demand(words >> number >> std::ws && std::getline(words, text), "bad value", line);
      demand(trace.labels[type].emplace(number, text).second, "value listed twice", line);
    }
  }
  demand(!block.empty(), "no labels", ".pcf");
}

void read_row_names(std::ifstream file, PrvFile& trace) {
  std::string line;
  while (std::getline(file, line) && !line.starts_with("LEVEL THREAD SIZE ")) {
  }
  demand(line == "LEVEL THREAD SIZE " + std::to_string(sum(trace.threads_of_tasks)), "wrong number of rows",
         line);
  while (std::getline(file, line)) trace.row_names.push_back(line);
  demand(std::ssize(trace.row_names) == sum(trace.threads_of_tasks), "wrong number of names", ".row");
}

}  // namespace

PrvFile read_prv(const std::filesystem::path& path) {
  PrvFile trace;
  RecordReader reader(trace);
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  reader.read_header(line);
  while (std::getline(file, line)) reader.read_record(line);
  read_labels(std::ifstream(std::filesystem::path(path).replace_extension(".pcf")), trace);
  read_row_names(std::ifstream(std::filesystem::path(path).replace_extension(".row")), trace);
  return trace;
}

std::vector<PrvFile::Event> events_of(const PrvFile& trace, int64_t type, size_t row) {
  std::vector<PrvFile::Event> events;
  for (const PrvFile::Event& event : trace.events) {
    if (event.type == type && (row == kAnyRow || event.row == row)) events.push_back(event);
  }
  return events;
}

Values values_of(const PrvFile& trace, int64_t type, size_t row) {
  Values values;
  for (const PrvFile::Event& event : events_of(trace, type, row)) values.push_back(event.value);
  return values;
}

Values states_of(const PrvFile& trace, size_t row) {
  Values states;
  for (const PrvFile::State& state : trace.states) {
    if (state.row == row) states.push_back(state.state);
  }
  return states;
}

Texts arrows_of(const PrvFile& trace) {
  Texts arrows;
  for (const PrvFile::Message& message : trace.messages) {
    std::ostringstream text;
    text << message.sender << ">" << message.receiver << " size=" << message.size << " tag=" << message.tag;
    arrows.push_back(text.str());
  }
  return arrows;
}

Values range(int64_t first, int64_t last) {
  Values values(std::max<int64_t>(last - first + 1, 0));
  std::iota(values.begin(), values.end(), first);
  return values;
}

}  // namespace test
