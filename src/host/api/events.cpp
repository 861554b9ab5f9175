// Extrae's calls for the calling thread's timeline, other than its plain events.
#include <array>
#include <span>

#include "host/api/function_settings.h"
#include "host/api/legacy_names.h"
#include "host/api/module_calls.h"
#include "host/api/user_message.h"
#include "host/runtime/controls.h"
#include "host/runtime/loaded_code.h"
#include "host/runtime/recorder.h"
#include "host/runtime/thread_binding.h"
#include "shared/format/catalogue.h"
#include "shared/format/payloads.h"
#include "shared/platform/iteration.h"

namespace {

namespace api = extrae::api;
namespace format = extrae::format;
namespace runtime = extrae::runtime;
using runtime::is_closed;
using runtime::Recorder;

constexpr std::string_view kTooManyPauses =
    "a thread is in user functions that were entered during four different pauses; those inside are dropped";

void add_function(Recorder& recorder, uint32_t type, uintptr_t address) {
  recorder.event(type, address);
  recorder.event(type + format::kLineTypeOffset, address);
}

// Returns whether it was recorded. Address 0 ends a function that began while recording.
bool record_function(uint32_t type, uintptr_t address) {
  const bool reads_counters = type == format::kUserFunctionType && api::counter_hooks() != nullptr &&
                              api::reads_counters_at_functions();
  const std::array types{type, type + format::kLineTypeOffset};
  const std::array<extrae_value_t, 2> values{address, address};
  const uint32_t gate = address != 0 ? runtime::read_gate() : runtime::read_epoch();
  if (!reads_counters && runtime::try_events<false>(gate, 2, types.data(), values.data())) return true;
  auto recorder = address != 0 ? Recorder::for_content(2) : Recorder::for_closing(2);
  if (!recorder) return false;
  add_function(recorder, type, address);
  if (reads_counters) api::add_counters(recorder, EXTRAE_UF_HWC_OPTION);
  return true;
}

// During a pause user functions are still followed.
bool is_off() { return runtime::read_epoch() == runtime::kClosed; }

uintptr_t enter_function(uint32_t type, uintptr_t address) {
  runtime::UserFunctionStack& functions = runtime::address_of_this_thread()->user_functions;
  if (is_closed() || !functions.has_room()) {
    if (!is_closed()) runtime::refuse(kTooManyPauses, 2);
    functions.push(false);
    return 0;
  }
  runtime::define_code_at(address);
  const bool is_recorded = record_function(type, address);
  functions.push(is_recorded);
  return is_recorded ? address : 0;
}

void leave_function(uint32_t type) {
  runtime::UserFunctionStack& functions = runtime::address_of_this_thread()->user_functions;
  // With none open, a virtual thread may have entered it on another thread.
  const bool must_record = functions.empty() ? !is_closed() : functions.is_top_recorded();
  functions.pop();
  if (must_record) record_function(type, 0);
}

// Address 0 leaves the function.
uintptr_t follow_function(uint32_t type, uintptr_t address) {
  if (address != 0) return enter_function(type, address);
  leave_function(type);
  return 0;
}

// True if the caller is to record it, so that it has the time of the call's other records. Where a pause is
// involved, this does all that is needed.
bool prepare_combined_function(uintptr_t address) {
  runtime::UserFunctionStack& functions = runtime::address_of_this_thread()->user_functions;
  if (!runtime::is_recording() || !(address != 0 ? functions.has_room() : functions.is_top_recorded())) {
    follow_function(format::kUserFunctionType, address);
    return false;
  }
  address != 0 ? functions.push(true) : functions.pop();
  return true;
}

// The stack above `call_site`, with 0 at the levels that are not wanted.
std::span<const uint64_t> find_callers(const void* call_site, std::span<uint64_t> room) {
  const api::Levels levels = api::caller_levels();
  size_t deepest = levels.size();
  while (deepest > 0 && !levels[deepest - 1]) --deepest;
  const std::span<uint64_t> callers = room.first(api::walk_stack(call_site, room.data(), deepest));
  for (size_t index = 0; index < callers.size(); ++index) {
    if (!levels[index]) callers[index] = 0;
    runtime::define_code_at(callers[index]);
  }
  return callers;
}

void record_callers(Recorder& recorder, std::span<const uint64_t> callers) {
  recorder.record(format::Tag::kCallStack, 0, format::bytes_of(format::CallStack{format::kCallerType, 1}),
                  {reinterpret_cast<const char*>(callers.data()), callers.size_bytes()});
}

void record_message_end(Recorder& recorder, const extrae_user_communication_t& end) {
  const format::MessageEnd payload = extrae::api::user_message(end.partner, end.tag, end.size, end.id);
  recorder.record(end.type == EXTRAE_USER_SEND ? format::Tag::kSend : format::Tag::kReceive, 0,
                  format::bytes_of(payload));
}

// The return address `levels` frames above the frame that returns to `start`, or the outermost one.
uintptr_t return_address_above(uintptr_t start, unsigned levels) {
  bool has_begun = false;
  extrae::platform::search_frames([&](_Unwind_Context* frame) {
    const uintptr_t address = _Unwind_GetIP(frame);
    if (!has_begun) {
      has_begun = address == start;
      return false;
    }
    if (address != 0) start = address;
    return --levels == 0;
  });
  return start;
}

uintptr_t as_number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

}  // namespace

extern "C" {

void Extrae_init_UserCommunication(extrae_user_communication_t* communication) {
  if (communication != nullptr) *communication = {};
}

void Extrae_init_CombinedEvents(extrae_combined_events_t* events) {
  if (events == nullptr) return;
  *events = {};
  events->UserFunction = EXTRAE_USER_FUNCTION_NONE;
}

void Extrae_emit_CombinedEvents(const extrae_combined_events_t* events) {
  if (is_off()) return;
  const bool has_function = events != nullptr && events->UserFunction != EXTRAE_USER_FUNCTION_NONE;
  const void* call_site = __builtin_return_address(0);
  const uintptr_t function =
      has_function && events->UserFunction != EXTRAE_USER_FUNCTION_LEAVE ? as_number(call_site) : 0;
  const bool joins_function = has_function && prepare_combined_function(function);
  if (is_closed()) return;
  if (events == nullptr) {
    runtime::refuse("Extrae_emit_CombinedEvents was given null; such calls are dropped and counted", 1);
    return;
  }
  const unsigned pairs = events->Types != nullptr && events->Values != nullptr ? events->nEvents : 0;
  const unsigned ends = events->Communications != nullptr ? events->nCommunications : 0;
  if (pairs != events->nEvents || ends != events->nCommunications) {
    runtime::refuse("Extrae_emit_CombinedEvents was given a null array; its records are dropped and counted",
                    uint64_t{events->nEvents - pairs} + (events->nCommunications - ends));
  }
  runtime::define_code_at(function);
  if (runtime::events_hold_addresses.load(std::memory_order_relaxed)) {
    for (const extrae_value_t value : std::span(events->Values, pairs)) runtime::define_code_at(value);
  }
  std::array<uint64_t, format::kDeepestLevel> room;
  const bool wants_callers = events->Callers != 0 && api::has_option(EXTRAE_CALLER_OPTION);
  const auto callers = wants_callers ? find_callers(call_site, room) : std::span<const uint64_t>();

  if (ends > 0) runtime::follow_other_threads();
  auto recorder = Recorder::for_content(uint64_t{pairs} + ends + (joins_function ? 2 : 0));
  if (!recorder) return;
  for (unsigned index = 0; index < pairs; ++index)
    recorder.event(events->Types[index], events->Values[index]);
  if (events->HardwareCounters != 0) api::add_counters(recorder, EXTRAE_HWC_OPTION);
  if (joins_function) add_function(recorder, format::kUserFunctionType, function);
  if (!callers.empty()) record_callers(recorder, callers);
  for (const auto& end : std::span(events->Communications, ends)) record_message_end(recorder, end);
}

void Extrae_function_from_address(extrae_type_t type, const void* address) {
  if (is_off()) return;
  if (type == format::kUserFunctionType || type == format::kOpenMpFunctionType) {
    follow_function(type, as_number(address));
  } else if (!is_closed()) {
    runtime::refuse(
        "Extrae_function_from_address takes type 60000019 or 60000018; others are dropped and counted", 1);
  }
}

unsigned long long Extrae_user_function(unsigned enter) {
  if (is_off()) return 0;
  return follow_function(format::kUserFunctionType, enter != 0 ? as_number(__builtin_return_address(0)) : 0);
}

unsigned long long Extrae_user_function_at_level(unsigned enter, unsigned level) {
  if (is_off()) return 0;
  uintptr_t address = enter != 0 ? as_number(__builtin_return_address(0)) : 0;
  if (address != 0 && level > 0 && !is_closed()) address = return_address_above(address, level);
  return follow_function(format::kUserFunctionType, address);
}

void Extrae_resume_virtual_thread(unsigned id) { runtime::resume_virtual_thread(id); }
void Extrae_suspend_virtual_thread() { runtime::suspend_virtual_thread(); }
void Extrae_notify_new_pthread() {
  if (Recorder::for_control()) extrae::runtime::note_system_thread_name(extrae::runtime::LockedProcess());
}

}  // extern "C"

// clang-format off
EXTRAE_DEFINE_LEGACY(init_UserCommunication)
EXTRAE_DEFINE_LEGACY(init_CombinedEvents)
EXTRAE_DEFINE_LEGACY(emit_CombinedEvents)
EXTRAE_DEFINE_LEGACY(function_from_address)
EXTRAE_DEFINE_LEGACY(user_function)
EXTRAE_DEFINE_LEGACY(user_function_at_level)
EXTRAE_DEFINE_LEGACY(resume_virtual_thread)
EXTRAE_DEFINE_LEGACY(suspend_virtual_thread)
EXTRAE_DEFINE_LEGACY(notify_new_pthread)
// clang-format on
