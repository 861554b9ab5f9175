#include "offline/classic/workflow.h"

#include "offline/classic/reserved.h"

namespace extrae::classic {
namespace {

struct Figure {
  const char* name;
  const char* unit = "";
  uint32_t decimals = 0;
};

constexpr auto kFigures = std::to_array<Figure>({
    {"Task id"},
    {"Attempt"},
    {"Exit code"},
    {"Script time", "ms"},
    {"CPU use", "%", 1},
    {"CPUs requested"},
    {"Memory requested", "bytes"},
    {"Peak resident memory", "bytes"},
    {"Peak virtual memory", "bytes"},
    {"Resident memory", "bytes"},
    {"Virtual memory", "bytes"},
    {"Read", "bytes"},
    {"Written", "bytes"},
    {"Read from disk", "bytes"},
    {"Written to disk", "bytes"},
    {"Pending time", "ms"},
});

}  // namespace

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
    key.meaning = attribute_rule(key.id, {}).meaning;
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

  define_key(status, "Status", model::ValueType::kText);
  status.labels = {{1, "COMPLETED"}, {2, "FAILED"}, {3, "ABORTED"}, {4, "CACHED"}, {5, "CUT OFF"}};
  auto* text = texts.begin();
  for (const char* name : {"Tag", "Hash", "Host"}) define_key(*text++, name, model::ValueType::kText);
  define_key(estimate, "Start time", model::ValueType::kText);
  estimate.labels[1] = "Estimated";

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
