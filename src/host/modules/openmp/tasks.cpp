#include "host/modules/openmp/tasks.h"

#include <bit>

#include "host/modules/openmp/constructs.h"
#include "host/modules/openmp/program_code.h"
#include "host/modules/support/runtime.h"
#include "shared/format/flow_ids.h"

namespace extrae::modules::openmp {
namespace {

constexpr unsigned kSiteBits = 14;

struct Task {
  uint64_t is_explicit : 1;
  uint64_t has_open_arrow : 1;
  uint64_t site : kSiteBits;
  uint64_t id : 62 - kSiteBits;  // 0 if its creation was not recorded; with an arrow, also the flow
};

// Tasks without arrows are numbered from here, away from the flows.
constexpr uint64_t kFirstPlainId = 1'000'000'000'000;

// The places that create tasks, as an open hash table. Entry 0 stays null. The runtime's own handing over of
// a task orders these accesses.
constinit std::array<std::atomic<const void*>, size_t{1} << kSiteBits> sites{};
constinit std::atomic<uint64_t> plain_ids{0};

size_t site_of(const void* code) {
  if (code == nullptr) return 0;
  for (size_t probe = 0; probe < sites.size(); ++probe) {
    const size_t index = 1 + (reinterpret_cast<uintptr_t>(code) + probe) % (sites.size() - 1);
    const void* known = sites[index].load(std::memory_order_relaxed);
    if (known == nullptr && sites[index].compare_exchange_strong(known, code)) return index;
    if (known == code) return index;
  }
  runtime().warn("tasks are created in more than 16383 places; the later ones get no name");
  return 0;
}

Task task_of(const ompt_data_t* data) { return std::bit_cast<Task>(data != nullptr ? data->value : 0); }

// A task's arrow ends at its first start, or where it is discarded.
void end_arrow(ompt_data_t* data) {
  Task task = task_of(data);
  if (task.has_open_arrow == 0) return;
  Extrae_end_flow(task.id);
  task.has_open_arrow = 0;
  data->value = std::bit_cast<uint64_t>(task);
}

uint64_t record_creation(const void* code, bool wants_arrow) {
  begin(Construct::kTaskCreation, {.code = code});
  const uint64_t flow = wants_arrow ? Extrae_begin_flow() : 0;
  const uint64_t id = flow != 0 ? flow : kFirstPlainId + plain_ids.fetch_add(1, std::memory_order_relaxed);
  end(Construct::kTaskCreation);
  return std::bit_cast<uint64_t>(Task{.is_explicit = 1,
                                      .has_open_arrow = flow != 0 ? 1U : 0U,
                                      .site = site_of(code) & (sites.size() - 1),
                                      .id = id & (UINT64_MAX >> (kSiteBits + 2))});
}

}  // namespace

void on_task_create(ompt_data_t* /*parent*/, const ompt_frame_t* /*frame*/, ompt_data_t* task, int flags,
                    int /*has_dependences*/, const void* code) {
  if ((flags & ompt_task_explicit) == 0) return;
  const void* body = take_outlined_body();
  task->value = std::bit_cast<uint64_t>(Task{.is_explicit = 1, .has_open_arrow = 0, .site = 0, .id = 0});
  if (!is_recording()) return;
  const bool is_of_loop = is_open(Construct::kTaskloop);
  if (!(is_of_loop ? settings().taskloops : settings().tasks)) return;
  task->value = is_of_loop ? record_creation(code_of(Construct::kTaskloop), settings().taskloop_arrows)
                           : record_creation(body != nullptr ? body : caller_of_forwarder(code),
                                             settings().task_arrows);
}

void on_task_schedule(ompt_data_t* prior, ompt_task_status_t status, ompt_data_t* next) {
  const bool is_switch = status == ompt_task_switch || status == ompt_task_yield;
  if (!is_switch && status != ompt_task_complete && status != ompt_task_cancel && status != ompt_task_detach)
    return;
  const Task task = task_of(next);
  // An untied task also switches back to the one that it suspended.
  if (is_switch && task.is_explicit != 0 && next != running_task(1)) {
    begin(Construct::kTask, {.code = sites[task.site].load(std::memory_order_relaxed),
                             .subject = next,
                             .task_id = format::count_in_flow(task.id),
                             .is_wanted = task.id != 0});
    end_arrow(next);
    return;
  }
  if (!is_switch) end_arrow(prior);
  if (prior == running_task(0)) end(Construct::kTask);
}

}  // namespace extrae::modules::openmp
