// The calls that steer a run, and the table for bindings and modules.
#include <algorithm>
#include <cstddef>

#include "extrae/interface.h"
#include "host/api/legacy_names.h"
#include "host/api/module_calls.h"
#include "host/runtime/abandoned_call.h"
#include "host/runtime/controls.h"
#include "host/runtime/definitions.h"
#include "host/runtime/ending.h"
#include "host/runtime/identity.h"
#include "host/runtime/lifecycle.h"
#include "host/runtime/merge_command.h"
#include "host/runtime/process.h"
#include "host/runtime/recorder.h"
#include "host/runtime/run_hooks.h"
#include "shared/config/misspellings.h"
#include "shared/format/attributes.h"
#include "shared/platform/diagnostics.h"
#include "shared/rules/rule_files.h"

namespace {

namespace api = extrae::api;
namespace config = extrae::config;
namespace runtime = extrae::runtime;
using runtime::LockedProcess;

static_assert(EXTRAE_GATE_CLOSED == runtime::kClosed);
static_assert(EXTRAE_CATEGORY_GATES == runtime::kMostCategories + 1);
static_assert(EXTRAE_QUEUED_KEY == extrae::format::kQueuedKey);
static_assert(offsetof(runtime::ForkWiped, epoch) == offsetof(runtime::ForkWiped, gate) + sizeof(uint32_t),
              "EXTRAE_IS_STARTED_ reads it there");

constinit uint64_t burst_threshold_ns = UINT64_MAX;
constinit void* java_state = nullptr;

void copy_setting(const char* name, char* value, size_t size) {
  const config::SettingInfo* known = config::find_setting(name);
  const LockedProcess process;
  const std::string_view text = known != nullptr ? process->settings().text(config::setting_of(*known)) : "";
  if (size > 0) *std::copy_n(text.data(), std::min(text.size(), size - 1), value) = '\0';
}

// A program that is not traced may have properties of its own about tracing, so it hears only of a near miss.
void check_property(const char* property) {
  constexpr std::string_view kPrefix = "extrae.";
  const std::string_view whole = property;
  if (whole.size() <= kPrefix.size() || whole.find_first_of("._-") != kPrefix.size() - 1) return;
  const char* name = property + kPrefix.size();
  const config::SettingInfo* nearest = config::nearest_setting(name);
  if (nearest != nullptr && whole.starts_with(kPrefix) && std::string_view(name) == nearest->name) return;
  const LockedProcess process;
  const bool is_tracing = process->is_started() || process->settings().asks_for_tracing();
  if (!is_tracing && (nearest == nullptr || process->settings().declines_tracing())) return;
  extrae::platform::warn(
      {"the property ", whole, " is no setting, and is ignored; ",
       nearest != nullptr ? "did you mean extrae." : "`extrae config --reference` lists them",
       nearest != nullptr ? nearest->name : "", nearest != nullptr ? "?" : ""});
}

void read_function_list(const char* path, void (*take)(const char* names, void* context), void* context) {
  namespace rules = extrae::rules;
  const extrae::platform::QuietSection quiet;
  rules::Arena arena;
  rules::TextFile file(path, arena);
  if (const char* names = rules::read_function_names(file, arena)) take(names, context);
  if (file.has_failed()) extrae::platform::warn({file.problem(), "; none of its functions is recorded"});
  arena.release();
}

void record_state(extrae::format::Tag tag, uint32_t state) {
  if (auto recorder = runtime::Recorder::for_closing()) recorder.record(tag, state);
}

// Relaxed, like the mask.
constinit bool has_set_options = false;

constexpr extrae_interface_t kInterface{
    .size = sizeof(extrae_interface_t),
    .gate = &runtime::fork_wiped.gate,
    .init = [](extrae_front_end_t front_end) { runtime::init(front_end); },
    .fini = [](extrae_front_end_t front_end) { runtime::fini(front_end); },
    .get_options = [] { return __atomic_load_n(&api::option_mask, __ATOMIC_RELAXED); },
    .setting_name =
        [](unsigned index) {
          return index < config::kSettings.size() ? config::kSettings[index].name : nullptr;
        },
    .set_setting =
        [](unsigned index, const char* value) {
          if (index >= config::kSettings.size() || value == nullptr) return;
          LockedProcess()->settings().set(static_cast<config::Setting>(index), value,
                                          config::Origin::kProperty);
        },
    .apply_settings =
        [] {
          LockedProcess()->follow_settings();
          runtime::start_modules();
        },
    .set_task_id = runtime::set_task,
    .get_task_id = [] { return LockedProcess()->task(); },
    .set_task_count = runtime::set_task_count,
    .get_task_count = [] { return std::max(1U, LockedProcess()->task_count()); },
    .set_thread_id = runtime::select_row,
    .get_thread_id = runtime::selected_row,
    .name_this_thread = [](const char* name) { runtime::name_this_thread(name != nullptr ? name : ""); },
    .thread_needs_name = [] { return runtime::thread_needs_name() ? 1 : 0; },
    .event_of_named_thread = runtime::record_event_of_named_thread,
    .resume_virtual_thread = runtime::resume_virtual_thread,
    .refuse = [](const char* problem, uint64_t records) { runtime::refuse(problem, records); },
    .warn =
        [](const char* problem) {
          const extrae::platform::QuietSection quiet;
          extrae::platform::warn({problem});
        },
    .get_setting = copy_setting,
    .lacks_command = [] { return runtime::lacks_command() ? 1 : 0; },
    .adopt_command =
        [](const char* path) {
          const LockedProcess process;
          runtime::adopt_command(path);
          process->watch();
        },
    .try_event = [](extrae_type_t, extrae_value_t) { return 0; },
    .try_events = api::try_events,
    .try_enter = api::try_enter,
    .try_leave = [](extrae_region_t) { return 0; },
    .push_state = [](unsigned state) { record_state(extrae::format::Tag::kPushState, state); },
    .pop_state = [] { record_state(extrae::format::Tag::kPopState, 0); },
    .end_run = [] { return runtime::end_run_now() ? 1 : 0; },
    .options = &api::option_mask,
    .write_records = api::write_records,
    .write_definitions = api::write_definitions,
    .define_call =
        [](extrae_type_t type, int64_t value, unsigned state, const char* name, const char* group) {
          return runtime::define_region({0, 0, type, state, value}, name, "", group);
        },
    .walk_stack = api::walk_stack,
    .set_counter_hooks = api::set_counter_hooks,
    .join_job =
        [](uint64_t job) {
          const LockedProcess process;
          if (runtime::Recording* recording = process->recording()) recording->join_run(job);
        },
    .writes_outputs = [] { return runtime::writes_outputs() ? 1 : 0; },
    .end_run_without_outputs = runtime::end_run_without_outputs,
    .burst_threshold_ns = &burst_threshold_ns,
    .write_past_region =
        [](extrae_region_t region, uint64_t ticks) {
          if (auto recorder = runtime::Recorder::for_past(false, 2)) recorder.past_region(region, ticks);
        },
    .write_function = api::write_function,
    .add_run_hooks = runtime::add_run_hooks,
    .start_counters = api::start_counters,
    .call_untraced =
        [](void (*work)()) {
          const extrae::platform::QuietSection quiet;
          const runtime::Untraced untraced;
          work();
        },
    .write_sample = api::write_sample,
    .must_pass_through = api::must_pass_through,
    .has_set_options = [] { return __atomic_load_n(&has_set_options, __ATOMIC_RELAXED) ? 1 : 0; },
    .try_enter_and_send = api::try_enter_and_send,
    .try_receive_and_leave = api::try_receive_and_leave,
    .set_collector = runtime::set_collector,
    .write_past_records = api::write_past_records,
    .check_property = check_property,
    .write_events_at = api::write_events_at,
    .define_type_as =
        [](extrae_type_t number, const char* full_name, const char* name) {
          return runtime::define_named_type(LockedProcess(),
                                            {extrae::format::hash(full_name, number), 0, number}, name);
        },
    .may_be_in_signal_handler = [] { return runtime::may_be_in_signal_handler() ? 1 : 0; },
    .add_idle_threads = runtime::add_idle_threads,
    .leave_outputs_to_another = runtime::leave_outputs_to_another,
    .read_function_list = read_function_list,
    .try_begin_scope = api::try_begin_scope,
    .begin_scope_on = api::begin_scope_on,
    .end_scope_on = api::end_scope_on,
    .begin_scope_with_on = api::begin_scope_with_on,
    .try_begin_scope_with = api::try_begin_scope_with,
    .attributes_on = api::attributes_on,
    .try_integer_attribute = api::try_integer_attribute,
    .try_real_attribute = api::try_real_attribute,
    .try_text_attribute = api::try_text_attribute,
    .enter_span_on = api::enter_span_on,
    .leave_span_on = api::leave_span_on,
    .category_gates = runtime::fork_wiped.category_gates.data(),
    .started_gate = &runtime::fork_wiped.epoch,
    .java_state = &java_state,
    .has_command =
        [] {
          const LockedProcess process;
          return runtime::has_command() ? 1 : 0;
        },
};

}  // namespace

extern "C" {

// A pointer, since the linker may copy a variable into the program, away from the page that a fork wipes.
constinit const uint32_t* const Extrae_gate = &runtime::fork_wiped.gate;

const extrae_interface_t* Extrae_get_interface() { return &kInterface; }

void Extrae_init() { runtime::init(EXTRAE_FRONT_END_C); }
void Extrae_fini() { runtime::fini(EXTRAE_FRONT_END_C); }
void Extrae_flush() { runtime::flush(); }
void Extrae_shutdown() { runtime::pause(); }
void Extrae_restart() { runtime::restart(); }
void Extrae_set_options(int options) {
  __atomic_store_n(&has_set_options, true, __ATOMIC_RELAXED);
  __atomic_store_n(&api::option_mask, options, __ATOMIC_RELAXED);
}

int Extrae_start(const extrae_setting_t* settings, unsigned count) {
  return runtime::start_session({settings, settings != nullptr ? count : 0});
}

int Extrae_stop(int session) { return runtime::stop_session(session) ? 1 : 0; }

int Extrae_snapshot(const char* output, uint64_t last_ns) {
  return runtime::save_snapshot(output != nullptr ? output : "", last_ns) ? 1 : 0;
}

void Extrae_enable(const char* category, int is_enabled) {
  if (category != nullptr) LockedProcess()->enable_category(category, is_enabled != 0);
}

int Extrae_is_recording() { return runtime::is_recording() ? 1 : 0; }

extrae_init_type_t Extrae_is_initialized() {
  if (!runtime::is_started()) return EXTRAE_NOT_INITIALIZED;
  return runtime::was_started_by_mpi() ? EXTRAE_INITIALIZED_MPI_INIT : EXTRAE_INITIALIZED_EXTRAE_INIT;
}

void Extrae_get_version(unsigned* major, unsigned* minor, unsigned* revision) {
  if (major != nullptr) *major = EXTRAE_MAJOR;
  if (minor != nullptr) *minor = EXTRAE_MINOR;
  if (revision != nullptr) *revision = EXTRAE_MICRO;
}

void Extrae_set_taskid_function(unsigned (*task_id)()) { runtime::set_task_callback(task_id); }
void Extrae_set_numtasks_function(unsigned (*task_count)()) { runtime::set_task_count_callback(task_count); }
void Extrae_set_barrier_tasks_function(void (*barrier)()) { runtime::set_barrier_callback(barrier); }
void Extrae_set_threadid_function(unsigned (*thread_id)()) { runtime::set_row_callback(thread_id); }

// Extrae sizes its tables with these. We have none to size.
void Extrae_set_numthreads_function(unsigned (* /*thread_count*/)()) {}
void Extrae_change_num_threads(unsigned /*count*/) {}
void Extrae_set_num_tentative_threads(int /*count*/) {}

void Extrae_counters() {
  if (api::has_counters()) api::record_with_counters(0, nullptr, nullptr);
}
void Extrae_next_hwc_set() { api::change_counter_set(1); }
void Extrae_previous_hwc_set() { api::change_counter_set(-1); }

void Extrae_tracing_mode(unsigned long long burst_threshold) {
  __atomic_store_n(&burst_threshold_ns, std::min<uint64_t>(burst_threshold, UINT64_MAX - 1),
                   __ATOMIC_RELAXED);
}

}  // extern "C"

// clang-format off
EXTRAE_DEFINE_LEGACY(init)
EXTRAE_DEFINE_LEGACY(fini)
EXTRAE_DEFINE_LEGACY(flush)
EXTRAE_DEFINE_LEGACY(shutdown)
EXTRAE_DEFINE_LEGACY(restart)
EXTRAE_DEFINE_LEGACY(set_options)
EXTRAE_DEFINE_LEGACY(is_initialized)
EXTRAE_DEFINE_LEGACY(get_version)
EXTRAE_DEFINE_LEGACY(change_num_threads)
EXTRAE_DEFINE_LEGACY(set_num_tentative_threads)
EXTRAE_DEFINE_LEGACY(counters)
EXTRAE_DEFINE_LEGACY(next_hwc_set)
EXTRAE_DEFINE_LEGACY(previous_hwc_set)
EXTRAE_DEFINE_LEGACY(tracing_mode)
// clang-format on
