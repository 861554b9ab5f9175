#include "offline/read/nextflow/task_labels.h"

#include <fmt/format.h>

#include <unordered_map>

#include "offline/io/text.h"

namespace extrae::readers::nextflow {
namespace {

// In the order of the definitions.
constexpr std::array kShownTexts{kTag, kHash, kHost};
constexpr std::array kShownNumbers{
    kId,  kAttempt, kExit,      kRealtime,     kCpuUse,    kCpus,         kMemory,      kPeakRss, kPeakVmem,
    kRss, kVmem,    kCharsRead, kCharsWritten, kBytesRead, kBytesWritten, kPendingTime, kRounding};

// What is unusual comes first, since a narrow slice shows only the beginning of its name.
std::string title_of(const Task& task, const model::Key& status) {
  std::string title;
  if (task.status > Status::kCompleted)
    title = fmt::format("[{}] ", status.label(static_cast<int64_t>(task.status)));
  if (const int64_t attempt = task.numbers[kAttempt].value_or(1); attempt > 1)
    title += fmt::format("[attempt {}] ", attempt);
  return title + io::as_utf8(task.texts[kName]);
}

}  // namespace

TaskLabels::TaskLabels(const Schedule& schedule) : placements_(schedule.placements) {
  number_texts(kProcess, definitions_.process);
  for (size_t index = 0; index < kShownTexts.size(); ++index)
    number_texts(kShownTexts[index], definitions_.texts.at(index));
  for (uint32_t index = 0; index < placements_.size(); ++index) {
    if (std::string title = title_of(*placements_[index].task, definitions_.status); !title.empty())
      definitions_.task.labels[task_of(index).id] = std::move(title);
    if (placements_[index].is_retried)
      definitions_.failed_attempt.labels[task_of(index).id] = task_of(index).name();
  }
}

// Equal texts get one id, and an empty one gets 0.
void TaskLabels::number_texts(Text text, model::Definition& definition) {
  std::unordered_map<std::string_view, uint32_t> numbers{{"", 0}};
  for (const Placement& placement : placements_) {
    const std::string& label = placement.task->texts[text];
    const auto [entry, is_new] = numbers.try_emplace(label, static_cast<uint32_t>(numbers.size()));
    if (is_new) definition.labels[entry->second] = io::as_utf8(label);
    ids_[text].push_back(entry->second);
  }
}

std::vector<model::Attribute> TaskLabels::attributes_of(uint32_t index) const {
  const Placement& placement = placements_[index];
  std::vector<model::Attribute> attributes;
  const auto add_label = [&](const model::Key& key, int64_t id) {
    if (id != 0) attributes.push_back({&key, model::Label{&key, id}});
  };
  add_label(definitions_.status, static_cast<int64_t>(placement.task->status));
  for (size_t text = 0; text < kShownTexts.size(); ++text)
    add_label(definitions_.texts.at(text), ids_[kShownTexts[text]][index]);
  add_label(definitions_.estimated_submission, placement.has_estimated_submission ? 1 : 0);
  add_label(definitions_.estimated_start, placement.has_estimated_start ? 1 : 0);
  add_label(definitions_.estimated_end, placement.has_estimated_end ? 1 : 0);
  if (const Placement* failed = placement.failed_attempt)
    add_label(definitions_.failed_attempt, task_of(static_cast<uint32_t>(failed - placements_.data())).id);
  add_label(definitions_.inferred_attempt, placement.has_inferred_attempt ? 1 : 0);
  for (size_t figure = 0; figure < kShownNumbers.size(); ++figure) {
    if (kShownNumbers[figure] == kRealtime && !placement.task->has_timed_script) continue;
    if (const auto number = placement.task->numbers[kShownNumbers[figure]])
      attributes.push_back({&definitions_.figures.at(figure), *number});
  }
  return attributes;
}

}  // namespace extrae::readers::nextflow
