#include "host/modules/support/children.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>

#include "host/modules/support/interposer.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/preparation.h"
#include "shared/format/catalogue.h"
#include "shared/platform/process_facts.h"

// All modules use the copy that the loader finds first. It holds an address in the first module that wanted
// to record.
extern "C" {
[[gnu::visibility("default")]] constinit std::atomic<const void*> extrae_recorder_of_children{nullptr};
}

namespace extrae::modules {
namespace {

// Extrae's values, and from kWait3 on our own.
enum class Call : uint8_t {
  kWait = 2,
  kWaitpid = 3,
  kSystem = 5,
  kWait3 = 101,
  kWait4 = 102,
  kWaitid = 103,
  kPclose = 104,
};

struct Outcome {
  int result;
  pid_t ended_child;  // or 0
};

constinit OncePerRun naming;
// The child of a vfork has another id, and must leave its parent's buffers alone.
constinit pid_t own_process = 0;
constinit std::atomic<const void*>* recorder_of_children = &extrae_recorder_of_children;

[[gnu::constructor]] void follow_forks() {
  // By name, since some linkers bind a library's references to its own copy.
  call_untraced([] {
    if (void* first = dlsym(RTLD_DEFAULT, "extrae_recorder_of_children"))
      recorder_of_children = static_cast<std::atomic<const void*>*>(first);
    forget_loader_error();
  });
  own_process = platform::this_process_id();
  call_in_forked_child([] { own_process = platform::this_process_id(); });
}

bool is_recorder(const OwnWork& own) {
  if (own_process != platform::this_process_id() || !own.is_programs_call() || is_our_own_command() ||
      !follows_children())
    return false;
  const void* recorder = nullptr;
  return recorder_of_children->compare_exchange_strong(recorder, &naming) || recorder == &naming;
}

void name_types() {
  name_nesting_type(format::kProcessCallType, "Process call",
                    {{0, "End"},
                     {2, "wait"},
                     {3, "waitpid"},
                     {5, "system"},
                     {101, "wait3"},
                     {102, "wait4"},
                     {103, "waitid"},
                     {104, "pclose"}});
  name_type(format::kChildType, "Child process that ended");
}

bool begin_call(Call call) {
  if (!may_be_recording()) return false;
  const OwnWork own;
  if (!is_recorder(own)) return false;
  naming(name_types);
  return Batch<4>()
             .event(format::kProcessCallType, static_cast<uint64_t>(call))
             .push_state(format::kBlockedState)
             .write() != 0;
}

void end_call(pid_t ended_child) {
  Batch<8> batch;
  batch.event(format::kProcessCallType, 0);
  if (ended_child > 0) batch.event(format::kChildType, ended_child);
  write_end(batch.pop_state());
}

// A poll that finds nothing is left out, since some programs make no end of them.
template <typename Real>
int trace(Call call, int options, Real real) {
  const bool is_poll = (options & WNOHANG) != 0;
  const bool has_begun = !is_poll && begin_call(call);
  const Outcome outcome = has_begun ? call_or_abandon(real, [] { end_call(0); }) : real();
  if (has_begun || (is_poll && outcome.ended_child > 0 && begin_call(call))) end_call(outcome.ended_child);
  return outcome.result;
}

// The status tells a child that ended from one that stopped, so it is taken even if the program does not ask.
template <typename Real>
pid_t trace_with_status(Call call, int* status, int options, Real real) {
  int own_status = 0;
  if (status == nullptr) status = &own_status;
  return trace(call, options, [=] {
    const pid_t child = real(status);
    return Outcome{child, child > 0 && (WIFEXITED(*status) || WIFSIGNALED(*status)) ? child : 0};
  });
}

// The kernel confirms that it is a child's.
pid_t child_behind(const FILE* stream) {
  const OwnWork own;
  const pid_t child = read_child_of(stream);
  siginfo_t unused{};
  return syscall(SYS_waitid, long{P_PID}, long{child}, &unused, long{WEXITED | WNOHANG | WNOWAIT}, nullptr) ==
                 0
             ? child
             : 0;
}

// A recording begins when the runtime was loaded or the process forked, however late its files are opened.
// The records give it an end if the process leaves by _exit. Returns whether there are any.
bool mark_end_of_process() {
  if (!may_be_recording()) return false;
  const OwnWork own;
  return is_recorder(own) && is_under_extrae_run() &&
         Batch<2>().push_state(format::kRunningState).pop_state().write() != 0;
}

[[gnu::destructor]] void before_exit() { mark_end_of_process(); }

// Shells always leave so, and their files would read as those of a process that was killed. A signal handler
// may have interrupted what ending the run needs.
void before_immediate_exit() {
  if (mark_end_of_process() && runtime().writes_outputs() == 0 && runtime().may_be_in_signal_handler() == 0)
    runtime().end_run_without_outputs();
}

}  // namespace

[[gnu::noinline]] bool is_under_extrae_run() { return !Setting("run_dir").text().empty(); }

EXTRAE_INTERPOSE(pid_t, wait, int* status) {
  return trace_with_status(Call::kWait, status, 0, [](int* given) { return EXTRAE_NEXT(wait)(given); });
}

EXTRAE_INTERPOSE(pid_t, waitpid, pid_t child, int* status, int options) {
  return trace_with_status(Call::kWaitpid, status, options,
                           [=](int* given) { return EXTRAE_NEXT(waitpid)(child, given, options); });
}

EXTRAE_INTERPOSE(pid_t, wait3, int* status, int options, rusage* usage) {
  return trace_with_status(Call::kWait3, status, options,
                           [=](int* given) { return EXTRAE_NEXT(wait3)(given, options, usage); });
}

EXTRAE_INTERPOSE(pid_t, wait4, pid_t child, int* status, int options, rusage* usage) {
  return trace_with_status(Call::kWait4, status, options,
                           [=](int* given) { return EXTRAE_NEXT(wait4)(child, given, options, usage); });
}

EXTRAE_INTERPOSE(int, waitid, idtype_t kind, id_t id, siginfo_t* report, int options) {
  siginfo_t own_report{};
  if (report == nullptr) report = &own_report;
  return trace(Call::kWaitid, options, [=] {
    const int result = EXTRAE_NEXT(waitid)(kind, id, report, options);
    const bool has_ended = result == 0 && report->si_code >= CLD_EXITED && report->si_code <= CLD_DUMPED;
    return Outcome{result, has_ended ? report->si_pid : 0};
  });
}

// The C library does not tell which child it made.
EXTRAE_INTERPOSE(int, system, const char* command) {
  return trace(Call::kSystem, 0, [=] { return Outcome{EXTRAE_NEXT(system)(command), 0}; });
}

EXTRAE_INTERPOSE(int, pclose, FILE* stream) {
  const auto real = [=] { return EXTRAE_NEXT(pclose)(stream); };
  if (!begin_call(Call::kPclose)) return real();
  const pid_t child = child_behind(stream);
  const int status = call_or_abandon(real, [] { end_call(0); });
  end_call(status != -1 ? child : 0);
  return status;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the C library's
EXTRAE_INTERPOSE(void, _exit, int status) {
  before_immediate_exit();
  EXTRAE_NEXT(_exit)(status);
}

EXTRAE_INTERPOSE(void, _Exit, int status) {
  before_immediate_exit();
  EXTRAE_NEXT(_Exit)(status);
}
// NOLINTEND(bugprone-reserved-identifier)

}  // namespace extrae::modules
