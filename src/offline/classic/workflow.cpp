#include "offline/classic/workflow.h"

#include "offline/classic/reserved.h"

namespace extrae::classic {
namespace {

using Meaning = model::Key::Meaning;

// The types from kTaskStatusType on.
struct Text {
  const char* name;
  Meaning meaning = Meaning::kNone;
};

constexpr auto kTexts = std::to_array<Text>({
    {"Status", Meaning::kTaskStatus},
    {"Tag"},
    {"Hash"},
    {"Host"},
    {"Start time", Meaning::kEstimatedStart},
    {"Submission time", Meaning::kEstimatedSubmission},
    {"Retry of", Meaning::kFailedAttempt},
});

// The types from kFirstTaskFigureType on.
struct Figure {
  const char* name;
  const char* unit = "";
  Meaning meaning = Meaning::kNone;
  uint32_t decimals = 0;
};

constexpr auto kFigures = std::to_array<Figure>({
    {"Task id"},
    {"Attempt"},
    {"Exit code"},
    {"Script time", "ms", Meaning::kScriptTime},
    {"CPU use", "%", Meaning::kCpuUse, 1},
    {"CPUs requested"},
    {"Memory requested", "bytes"},
    {"Peak resident memory", "bytes", Meaning::kPeakMemory},
    {"Peak virtual memory", "bytes"},
    {"Resident memory", "bytes"},
    {"Virtual memory", "bytes"},
    {"Read", "bytes"},
    {"Written", "bytes"},
    {"Read from disk", "bytes"},
    {"Written to disk", "bytes"},
    {"Pending time", "ms", Meaning::kPendingTime},
    {"Rounding", "ms", Meaning::kRounding},
});

// Those up to kLastTaskFigureType.
constexpr auto kLastTexts = std::to_array<Text>({
    {"End time", Meaning::kEstimatedEnd},
    {"Retry", Meaning::kInferredAttempt},
});
constexpr uint32_t kFirstOfLastTexts = format::kLastTaskFigureType + 1 - kLastTexts.size();

}  // namespace

Meaning task_key_meaning(uint32_t type) {
  if (const uint32_t index = type - format::kTaskStatusType; index < kTexts.size())
    return kTexts[index].meaning;
  if (const uint32_t index = type - format::kFirstTaskFigureType; index < kFigures.size())
    return kFigures[index].meaning;
  const uint32_t index = type - kFirstOfLastTexts;
  return index < kLastTexts.size() ? kLastTexts[index].meaning : Meaning::kNone;
}

WorkflowDefinitions::WorkflowDefinitions() {
  uint32_t id = format::kWorkflowProcessType;
  const auto define = [&](model::Definition& definition, const char* name) {
    definition.id = id++;
    definition.name = name;
    definition.origin = model::Origin::kLibrary;
  };
  const auto define_key = [&](model::Key& key, const char* name, model::ValueType type) {
    define(key, name);
    key.value_type = type;
    key.meaning = task_key_meaning(key.id);
    key.owner = &task;
  };

  define(process, "Process");
  define(task, "Task");
  for (model::Category* category : {&process, &task}) {
    category->role = role_of({category->id, 0});
    category->is_filterable = false;
  }
  process.track = &task;
  task.holds_regions = false;
  task.is_described = true;

  const Text* text = kTexts.data();
  for (model::Key* key : {&status, texts.data(), &texts[1], &texts[2], &estimated_start,
                          &estimated_submission, &failed_attempt})
    define_key(*key, (text++)->name, model::ValueType::kText);
  status.labels = {{1, "COMPLETED"}, {2, "FAILED"}, {3, "ABORTED"}, {4, "CACHED"}, {5, "CUT OFF"}};
  id = kFirstOfLastTexts;
  text = kLastTexts.data();
  for (model::Key* key : {&estimated_end, &inferred_attempt})
    define_key(*key, (text++)->name, model::ValueType::kText);
  for (model::Key* key : {&estimated_start, &estimated_submission, &estimated_end})
    key->labels[1] = "Estimated";
  inferred_attempt.labels[1] = "Inferred";

  id = format::kFirstTaskFigureType;
  for (size_t index = 0; index < figures.size(); ++index) {
    define_key(figures[index], kFigures[index].name, model::ValueType::kInteger);
    figures[index].unit = kFigures[index].unit;
    figures[index].decimals = kFigures[index].decimals;
  }

  id = 68000101;
  auto* count = counts.begin();
  for (const char* name : {"Running tasks", "Queued tasks", "Failed tasks", "Pending tasks"})
    define(*count++, name);
}

}  // namespace extrae::classic
