#include "offline/classic/notes.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "offline/classic/definitions.h"
#include "offline/classic/reserved.h"
#include "offline/io/text.h"

namespace extrae::classic {
namespace {

constexpr std::string_view kCompleteWord = "complete ";
constexpr std::array kShapeWords{"slices", "nested", "instants", "counter"};
constexpr auto kFlagWords =
    std::to_array<std::pair<const char*, bool EventType::*>>({{"literal", &EventType::has_literal_labels},
                                                              {"increase", &EventType::is_increase},
                                                              {"line", &EventType::is_line},
                                                              {"key", &EventType::is_key}});
constexpr auto kTypeWords =
    std::to_array<std::pair<const char*, uint32_t EventType::*>>({{"describes", &EventType::describes},
                                                                  {"track", &EventType::shares_track_of},
                                                                  {"copies", &EventType::copy_of}});

// Extrae gives the lines of a pair from Extrae_register_codelocation_type no other mark.
bool has_extrae_lines(const EventType& type) {
  return std::ranges::any_of(type.values, [](const auto& entry) {
    const std::optional<std::string> line = extrae_source_line(entry.second);
    return line && line->find('.') != std::string::npos && entry.second.find(", ") != std::string::npos;
  });
}

std::string note_on(const EventType& type) {
  std::string words;
  if (type.shape || type.is_real)
    words =
        fmt::format(" {}", kShapeWords.at(static_cast<size_t>(type.is_real ? Shape::kCounter : *type.shape)));
  for (const auto& [word, flag] : kFlagWords) {
    if (type.*flag) words += fmt::format(" {}", word);
  }
  if (type.is_key && type.is_real) words += " real";
  for (const auto& [word, other] : kTypeWords) {
    if (type.*other != 0) words += fmt::format(" {} {}", word, type.*other);
  }
  if (!type.unit.empty()) words += " unit " + io::as_one_line(type.unit);
  return words.erase(0, 1);
}

// It passes over words that it does not know.
void read_note(const std::string& note, EventType& type) {
  std::istringstream words(note);
  for (std::string word; words >> word;) {
    if (const auto* shape = std::ranges::find(kShapeWords, word); shape != kShapeWords.end())
      type.shape = static_cast<Shape>(shape - kShapeWords.begin());
    for (const auto& [name, flag] : kFlagWords) type.*flag = type.*flag || word == name;
    for (const auto& [name, other] : kTypeWords) {
      if (word == name) words >> type.*other;
    }
    if (word == "real") type.is_real = type.is_key;
    if (word == "unit") std::getline(words >> std::ws, type.unit);
  }
}

}  // namespace

EventType notes_on(const std::map<uint32_t, EventType>& types, uint64_t complete_from) {
  EventType notes{.name = "How to read each event type", .values = {}, .is_built_in = true};
  for (const auto& [number, type] : types) {
    if (std::string note = note_on(type); !note.empty()) notes.values[number] = std::move(note);
  }
  if (complete_from != 0) notes.values[kNoteType] = fmt::format("{}{}", kCompleteWord, complete_from);
  return notes;
}

uint64_t noted_complete_from(const std::map<uint32_t, EventType>& types) {
  const auto notes = types.find(kNoteType);
  if (notes == types.end() || !notes->second.values.contains(kNoteType)) return 0;
  const std::string& note = notes->second.values.at(kNoteType);
  return note.starts_with(kCompleteWord) ? std::strtoull(&note[kCompleteWord.size()], nullptr, 10) : 0;
}

bool is_noted_as_key(const std::map<uint32_t, EventType>& types, uint32_t type) {
  const auto notes = types.find(kNoteType);
  if (notes == types.end() || !notes->second.values.contains(type)) return false;
  EventType noted;
  read_note(notes->second.values.at(type), noted);
  return noted.is_key;
}

bool complete_pcf_types(std::map<uint32_t, EventType>& types) {
  const auto notes = types.extract(kNoteType);
  const bool has_notes = !notes.empty();
  if (has_notes) {
    notes.mapped().values.erase(kNoteType);
    for (const auto& [number, note] : notes.mapped().values)
      read_note(note, types[static_cast<uint32_t>(number)]);
  }
  for (auto& [number, type] : types) {
    type.is_built_in = origin_of(number) == model::Origin::kTracer;
    if (const std::string unit = " (" + type.unit + ")"; !type.unit.empty() && type.name.ends_with(unit))
      type.name.resize(type.name.size() - unit.size());
    if (has_notes || origin_of(number) != model::Origin::kProgram || !has_extrae_lines(type)) continue;
    type.describes = kAnyType;
    type.is_line = true;
  }
  const auto lines = types.find(kRegionLineType);
  if (lines == types.end()) return has_notes;
  for (const auto& [value, label] : lines->second.values) {
    const size_t colon = label.rfind(':');
    if (colon == std::string::npos) continue;
    types[format::kRegionType].sources[value] = {
        label.substr(0, colon), static_cast<uint32_t>(std::strtoul(&label[colon] + 1, nullptr, 10))};
  }
  return has_notes;
}

std::vector<std::string> default_task_names(const model::Topology& topology) {
  std::vector<std::string> names = model::task_numbers(topology);
  for (std::string& name : names) name.insert(0, "TASK ");
  return names;
}

std::vector<std::string> default_thread_names(const model::Topology& topology) {
  std::vector<std::string> names = model::thread_numbers(topology);
  for (std::string& name : names) name.insert(0, "THREAD ");
  return names;
}

std::string packed_row_name(uint32_t number, uint32_t count) {
  return fmt::format("Virtual threads {} ({} in turn)", number, count);
}

void read_packed_row_names(model::Topology& topology) {
  for (model::Thread& thread : topology.threads) {
    if (!thread.name.ends_with(" in turn)") || thread.name.find("Virtual threads ") == std::string::npos)
      continue;
    const auto count = std::strtoul(thread.name.c_str() + (thread.name.rfind('(') + 1), nullptr, 10);
    thread.count = static_cast<uint32_t>(std::clamp<uint64_t>(count, 1, UINT32_MAX));
    thread.is_virtual = true;
  }
}

void drop_default_names(model::Topology& topology) {
  const std::vector<std::string> threads = default_thread_names(topology);
  for (size_t index = 0; index < threads.size(); ++index) {
    if (topology.threads[index].name == threads[index]) topology.threads[index].name.clear();
  }
  const std::vector<std::string> tasks = default_task_names(topology);
  for (size_t index = 0; index < tasks.size(); ++index) {
    std::string& name = topology.tasks[index].name;
    if (name == tasks[index] || name.starts_with(tasks[index] + ": ")) name.erase(0, tasks[index].size() + 2);
  }
  topology.other_row_names.erase("TASK");
}

}  // namespace extrae::classic
