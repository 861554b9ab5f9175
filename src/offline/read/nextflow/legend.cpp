#include "offline/read/nextflow/legend.h"

#include <fmt/format.h>

#include <unordered_map>

#include "offline/io/text.h"
#include "shared/format/catalogue.h"

namespace extrae::readers::nextflow {
namespace {

constexpr uint32_t kEstimateType = 68000007;
constexpr std::array<const char*, kCounterCount> kCounterNames{"Running tasks", "Queued tasks",
                                                               "Failed tasks", "Pending tasks"};

struct Label {
  uint32_t type;
  Text text;
  const char* name;
};

constexpr auto kLabels =
    std::to_array<Label>({{68000004, kTag, "Tag"}, {68000005, kHash, "Hash"}, {68000006, kHost, "Host"}});

struct Figure {
  uint32_t type;
  Number number;
  const char* name;
  const char* unit = "";
  uint32_t decimals = 0;
};

constexpr auto kFigures = std::to_array<Figure>({
    {format::kFirstTaskFigureType, kId, "Task id"},
    {68000011, kAttempt, "Attempt"},
    {68000012, kExit, "Exit code"},
    {68000013, kRealtime, "Script time", "ms"},
    {format::kTaskCpuUseType, kCpuUse, "CPU use", "%", 1},
    {68000015, kCpus, "CPUs requested"},
    {68000016, kMemory, "Memory requested", "bytes"},
    {format::kTaskPeakMemoryType, kPeakRss, "Peak resident memory", "bytes"},
    {68000018, kPeakVmem, "Peak virtual memory", "bytes"},
    {68000019, kRss, "Resident memory", "bytes"},
    {68000020, kVmem, "Virtual memory", "bytes"},
    {68000021, kCharsRead, "Read", "bytes"},
    {68000022, kCharsWritten, "Written", "bytes"},
    {68000023, kBytesRead, "Read from disk", "bytes"},
    {68000024, kBytesWritten, "Written to disk", "bytes"},
    {68000025, kPendingTime, "Pending time", "ms"},
});

constexpr std::array<const char*, 6> kStatusNames{"End",     "COMPLETED", "FAILED",
                                                  "ABORTED", "CACHED",    "CUT OFF"};

// What is unusual comes first, since a narrow slice shows only the beginning of its name.
std::string title_of(const Task& task) {
  std::string title;
  if (task.status > Status::kCompleted)
    title = fmt::format("[{}] ", kStatusNames[static_cast<size_t>(task.status)]);
  if (const int64_t attempt = task.numbers[kAttempt].value_or(1); attempt > 1)
    title += fmt::format("[attempt {}] ", attempt);
  return title + io::as_utf8(task.texts[kName]);
}

model::EventType& add_labelled_type(model::Header& header, uint32_t number, const char* name,
                                    uint32_t describes) {
  model::EventType& type = header.types[number];
  type.name = name;
  type.values[0] = "End";
  type.has_literal_labels = true;
  type.describes = describes;
  return type;
}

}  // namespace

Legend::Legend(const Schedule& schedule, model::Header& header) : placements_(schedule.placements) {
  model::EventType& processes = add_labelled_type(header, format::kWorkflowProcessType, "Process", 0);
  processes.shares_track_of = format::kWorkflowTaskType;
  number_texts(kProcess, processes);
  model::EventType& tasks = add_labelled_type(header, format::kWorkflowTaskType, "Task", 0);
  for (const Placement& placement : placements_)
    tasks.values.emplace(std::ssize(tasks.values), title_of(*placement.task));
  model::EventType& statuses =
      add_labelled_type(header, format::kTaskStatusType, "Status", format::kWorkflowTaskType);
  for (size_t status = 1; status < kStatusNames.size(); ++status)
    statuses.values[static_cast<int64_t>(status)] = kStatusNames[status];
  add_labelled_type(header, kEstimateType, "Start time", format::kWorkflowTaskType).values[1] = "Estimated";
  for (const Label& label : kLabels)
    number_texts(label.text, add_labelled_type(header, label.type, label.name, format::kWorkflowTaskType));
  for (const Figure& figure : kFigures) {
    model::EventType& type = header.types[figure.type];
    type.name = figure.name;
    type.unit = figure.unit;
    type.decimals = figure.decimals;
    type.is_counter = true;
    type.describes = format::kWorkflowTaskType;
  }
  for (uint32_t counter = 0; counter < counters_of(schedule); ++counter) {
    model::EventType& type = header.types[kFirstCounterType + counter];
    type.name = kCounterNames[counter];
    type.is_counter = true;
  }
}

// Equal texts get one value, and an empty one gets 0.
void Legend::number_texts(Text text, model::EventType& type) {
  std::unordered_map<std::string_view, uint32_t> numbers{{"", 0}};
  for (const Placement& placement : placements_) {
    const std::string& label = placement.task->texts[text];
    const auto [entry, is_new] = numbers.try_emplace(label, static_cast<uint32_t>(numbers.size()));
    if (is_new) type.values[entry->second] = io::as_utf8(label);
    values_[text].push_back(entry->second);
  }
}

void Legend::list_events(uint32_t index, std::vector<model::Event>& events) const {
  const Placement& placement = placements_[index];
  events = {{format::kWorkflowProcessType, values_[kProcess][index]},
            {format::kWorkflowTaskType, int64_t{index} + 1}};
  const auto add_label = [&](uint32_t type, int64_t value) {
    if (value != 0) events.push_back({type, value});
  };
  add_label(format::kTaskStatusType, static_cast<int64_t>(placement.task->status));
  for (const Label& label : kLabels) add_label(label.type, values_[label.text][index]);
  add_label(kEstimateType, placement.has_estimated_start ? 1 : 0);
  for (const Figure& figure : kFigures) {
    if (const auto number = placement.task->numbers[figure.number]) events.push_back({figure.type, *number});
  }
}

}  // namespace extrae::readers::nextflow
