#include "offline/write/paraver/label_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "offline/classic/keys.h"
#include "offline/classic/notes.h"
#include "offline/classic/reserved.h"
#include "offline/io/escapes.h"
#include "offline/io/text.h"
#include "offline/write/paraver/prv_writer.h"

namespace extrae::writers::paraver {
namespace {

constexpr std::string_view kViewDefaults = R"(DEFAULT_OPTIONS

LEVEL               THREAD
UNITS               NANOSEC
LOOK_BACK           100
SPEED               1
FLAG_ICONS          ENABLED
NUM_OF_STATE_COLORS 1000
YMAX_SCALE          37


DEFAULT_SEMANTIC

THREAD_FUNC          State As Is
)";

void write_states(const std::map<uint32_t, model::StateKind>& states, io::OutputFile& file) {
  file.write("\n\nSTATES\n");
  for (const auto& [number, state] : states) {
    if (!state.name.empty()) file.write(fmt::format("{}    {}\n", number, io::as_one_line(state.name)));
  }
  file.write("\n\nSTATES_COLOR\n");
  for (const auto& [number, state] : states) {
    if (!state.colour) continue;
    const uint32_t colour = *state.colour;
    file.write(
        fmt::format("{}    {{{},{},{}}}\n", number, colour >> 16, (colour >> 8) & 0xFF, colour & 0xFF));
  }
}

// Paraver cannot read an empty text. A type needs one, and a value without one is shown as its number.
void write_type(uint32_t number, const classic::EventType& type, uint32_t decimals, io::OutputFile& file) {
  constexpr int kUserGradient = 0;
  constexpr int kGeneralGradient = 6;
  const std::string name = io::as_one_line(type.name);
  const std::string unit = io::as_one_line(type.unit);
  if (name.empty() && type.values.empty() && decimals == 0 && unit.empty()) return;
  file.write(fmt::format(
      "\n\nEVENT_TYPE\n{}    {}    {}{}\n", type.is_built_in ? kGeneralGradient : kUserGradient, number,
      name.empty() ? fmt::format("Type {}", number) : name, unit.empty() ? "" : " (" + unit + ")"));
  if (decimals > 0) file.write(fmt::format("PRECISION {}\n", decimals));
  std::string_view heading = "VALUES\n";
  for (const auto& [value, text] : type.values) {
    const std::string label = io::as_one_line(text);
    if (!label.empty()) file.write(fmt::format("{}{}      {}\n", std::exchange(heading, ""), value, label));
  }
}

// They follow the type's other labels.
void write_texts(uint32_t number, const classic::Types& types, io::OutputFile& file) {
  const classic::EventType& type = types[number];
  std::string_view heading = type.values.empty() ? "VALUES\n" : "";
  for (int64_t value = 1; const std::optional<std::string> text = types.text_of({number, value}); ++value) {
    const std::string label = type.is_key ? io::escaped_for_line(*text) : io::as_one_line(*text);
    if (!label.empty()) file.write(fmt::format("{}{}      {}\n", std::exchange(heading, ""), value, label));
  }
}

void write_region_lines(const classic::EventType& regions, io::OutputFile& file) {
  classic::EventType lines{.name = "Region line", .values = {}};
  for (const auto& [value, source] : regions.sources)
    lines.values[value] = fmt::format("{}:{}", source.file, source.line);
  if (!lines.values.empty()) write_type(classic::kRegionLineType, lines, 0, file);
}

std::string node_name(const model::Topology& topology, size_t node) {
  const std::string name = io::as_one_line(topology.nodes[node].name);
  return name.empty() ? fmt::format("NODE {}", node + 1) : name;
}

void write_level(std::string_view level, const std::vector<std::string>& names, io::OutputFile& file) {
  file.write(fmt::format("LEVEL {} SIZE {}\n", level, names.size()));
  for (const std::string& name : names) file.write(io::as_one_line(name) + "\n");
}

void write_cpus(const model::Topology& topology, io::OutputFile& file) {
  if (const auto named = topology.other_row_names.find("CPU"); named != topology.other_row_names.end()) {
    write_level(named->first, named->second, file);
    return;
  }
  uint64_t cpus = 0;
  for (const model::Node& node : topology.nodes) cpus += node.cpus;
  file.write(fmt::format("LEVEL CPU SIZE {}\n", cpus));
  for (size_t node = 0; node < topology.nodes.size(); ++node) {
    const std::string name = fmt::format("{:.64}", node_name(topology, node));  // as long as a host's
    for (uint32_t cpu = 0; cpu < topology.nodes[node].cpus; ++cpu)
      file.write(fmt::format("{}.{}\n", cpu + 1, name));
  }
}

void write_programs(const model::Topology& topology, io::OutputFile& file) {
  const auto is_named = [](const model::Task& task) { return !task.name.empty(); };
  if (topology.other_row_names.contains("TASK") || std::ranges::none_of(topology.tasks, is_named)) return;
  std::vector<std::string> names = classic::default_task_names(topology);
  for (size_t task = 0; task < names.size(); ++task) {
    if (is_named(topology.tasks[task])) names[task] += ": " + topology.tasks[task].name;
  }
  write_level("TASK", names, file);
  file.write("\n");
}

void write_resources(const model::Topology& topology, io::OutputFile& file) {
  write_cpus(topology, file);
  file.write(fmt::format("\nLEVEL NODE SIZE {}\n", topology.nodes.size()));
  for (size_t node = 0; node < topology.nodes.size(); ++node) file.write(node_name(topology, node) + "\n");
  file.write("\n");
}

}  // namespace

void write_pcf(const model::Header& header, const classic::Types& types, const Decimals& decimals,
               io::OutputFile& file) {
  file.write(kViewDefaults);
  write_states(header.states, file);
  const auto write_types = [&](bool of_keys) {
    for (const auto& [number, type] : types.known) {
      if (type.is_key != of_keys) continue;
      const auto chosen = decimals.find(number);
      write_type(number, type, chosen != decimals.end() ? chosen->second : type.decimals, file);
      write_texts(number, types, file);
    }
  };
  write_types(false);
  if (!types.known.contains(classic::kRegionLineType)) write_region_lines(types[format::kRegionType], file);
  if (const classic::EventType notes = classic::notes_on(types.known, header.complete_from);
      !notes.values.empty())
    write_type(classic::kNoteType, notes, 0, file);
  // After the notes, so that our reader knows not to keep their labels in memory.
  write_types(true);
  if (std::ranges::any_of(decimals, [&](const auto& entry) { return types[entry.first].is_key; }))
    write_type(classic::kExactRealType, {.name = "Bits of the real number before", .values = {}}, 0, file);
  file.write("\n");
}

void write_row(const model::Topology& topology, io::OutputFile& file) {
  if (has_resources(topology)) write_resources(topology, file);
  std::vector<std::string> threads = classic::default_thread_names(topology);
  for (size_t row = 0; row < threads.size(); ++row) {
    if (std::string name = io::as_one_line(topology.threads[row].name); !name.empty())
      threads[row] = std::move(name);
  }
  write_programs(topology, file);
  write_level("THREAD", threads, file);
  for (const auto& [level, names] : topology.other_row_names) {
    if (level == "CPU") continue;
    file.write("\n");
    write_level(level, names, file);
  }
}

}  // namespace extrae::writers::paraver
