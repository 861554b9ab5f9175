// A strict reader of Paraver traces that shares no code with the writer. Reading fails the test if records
// are out of order or outside the header, states overlap, an arrow runs backwards, or the three files
// disagree.
#pragma once

#include <doctest/doctest.h>

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace test {

using Values = std::vector<int64_t>;
using Texts = std::vector<std::string>;

struct PrvFile {
  // Rows count from 0 through all tasks.
  struct Event {
    size_t row;
    int64_t cpu;
    int64_t time;
    int64_t type;
    int64_t value;
    size_t line;
  };
  struct State {
    size_t row;
    int64_t begin;
    int64_t end;
    int64_t state;
  };
  struct Message {
    size_t sender;
    size_t receiver;
    int64_t sent;
    int64_t received;
    int64_t size;
    int64_t tag;
  };

  int64_t duration = 0;
  Values cpus_of_nodes;
  Values tasks_of_applications;
  Values threads_of_tasks;
  std::vector<Event> events;
  std::vector<Event> cpu_times;  // apart from the others, since their number depends on timing
  std::vector<State> states;
  std::vector<Message> messages;
  std::map<int64_t, std::string> type_names;
  std::map<int64_t, std::map<int64_t, std::string>> labels;
  Texts row_names;
  std::string merger_said;
};

PrvFile read_prv(const std::filesystem::path& path);

inline constexpr size_t kAnyRow = SIZE_MAX;
std::vector<PrvFile::Event> events_of(const PrvFile& trace, int64_t type, size_t row = kAnyRow);
Values values_of(const PrvFile& trace, int64_t type, size_t row = kAnyRow);
Values states_of(const PrvFile& trace, size_t row);
// "sender>receiver size=S tag=T"
Texts arrows_of(const PrvFile& trace);

Values range(int64_t first, int64_t last);

}  // namespace test

template <typename T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& items) {
    String text = "[";
    for (size_t index = 0; index < items.size() && index < 40; ++index) text += toString(items[index]) + " ";
    return text + "] of " + toString(items.size());
  }
};
