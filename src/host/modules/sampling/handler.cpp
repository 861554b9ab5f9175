#include "host/modules/sampling/handler.h"

#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>

#include "host/modules/sampling/stack.h"
#include "host/modules/support/callers.h"
#include "host/modules/support/module_hooks.h"
#include "shared/platform/registers.h"

namespace extrae::modules::sampling {
namespace {

// Depth 0 is the interrupted code.
constexpr unsigned kDepths = Callers::kMostLevels;
static_assert(kDepths + 3 <= EXTRAE_SAMPLE_WORDS);

// A sample that sees a mixture of old and new values is still a valid one.
constinit std::array<std::atomic<bool>, kDepths> is_depth_wanted{};
constinit std::atomic<unsigned> deepest{0};
constinit std::atomic<uint64_t> period_ns{0};
constinit std::atomic<uint64_t> variability_ns{0};
constinit std::atomic<bool> must_rearm{false};

constinit struct sigaction programs_action{};

size_t encode(uint64_t* words, void* interrupted) {
  const auto& context = *static_cast<const ucontext_t*>(interrupted);
  const std::span addresses(words + 2, has_option(EXTRAE_CALLER_OPTION) ? deepest + 1 : 1);
  addresses[0] = platform::interrupted_address(context);
  const Walked callers = addresses.size() > 1 ? find_callers(context, addresses.subspan(1)) : Walked();
  size_t count = 1;
  for (size_t depth = 1; depth <= callers.count; ++depth) {
    if (is_depth_wanted[depth]) {
      count = depth + 1;
    } else {
      addresses[depth] = 0;
    }
  }
  // A last address of 0 says that the stack ends there.
  if (callers.is_whole && count == 1 + callers.count) words[2 + count++] = 0;
  constexpr format::CallStack kFields{format::kSampleType, 0};
  static_assert(sizeof kFields == format::kWordSize);
  words[0] = format::head_word(format::Tag::kCallStack, 0, (1 + count) * format::kWordSize);
  std::memcpy(words + 1, &kFields, sizeof kFields);
  return 2 + count;
}

void on_signal(int /*signal*/, siginfo_t* info, void* context) {
  if (info->si_code != SI_TIMER || info->si_value.sival_int != kTimerMark) return;
  const int saved_errno = errno;
  if (has_option(EXTRAE_SAMPLING_OPTION)) {
    if (extrae_show_pending_wait != nullptr) extrae_show_pending_wait();
    runtime().write_sample(encode, context);
  }
  if (must_rearm) {
    const itimerspec expiries = next_expiries(period_ns, variability_ns);
    syscall(SYS_timer_settime, info->si_timerid, 0, &expiries, nullptr);
  }
  errno = saved_errno;
}

// A profile keeps no stacks, and their addresses would fill its tables.
bool is_profile() { return Setting("mode").text() == "profile" || Setting("vt_mode").text() == "stat"; }

}  // namespace

void read_caller_levels() {
  const Setting chosen("sampling_caller");
  const bool is_chosen = !chosen.text().empty();
  Callers callers;
  callers.set(is_chosen || is_profile() ? chosen.text() : "1-99");
  unsigned last = 0;
  for (unsigned depth = 1; depth < kDepths; ++depth) {
    is_depth_wanted[depth] = callers.has_level(depth);
    if (callers.has_level(depth)) last = depth;
  }
  const char* obstacle = last > 0 ? open_unwinder() : nullptr;
  if (obstacle != nullptr && is_chosen) warn({"sampling without callers: ", obstacle});
  deepest = obstacle == nullptr ? last : 0;
}

bool take_signal(const Plan& plan) {
  period_ns = plan.period_ns;
  variability_ns = plan.variability_ns;
  // Counting real time from the end of a sample lets the thread advance however long a sample takes.
  must_rearm = plan.variability_ns != 0 || plan.clock == Clock::kReal;
  if (has_signal()) return true;
  sigaction(kSignal, nullptr, &programs_action);
  if (programs_action.sa_handler != SIG_DFL && programs_action.sa_handler != SIG_IGN) return false;
  // Not on the alternate stack: programs size that for their own handlers.
  struct sigaction action{};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  // An event from another handler would be lost if it interrupted a sample. A blocked fault would kill.
  sigfillset(&action.sa_mask);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&action.sa_mask, fault);
  return sigaction(kSignal, &action, nullptr) == 0;
}

bool has_signal() {
  struct sigaction action{};
  return sigaction(kSignal, nullptr, &action) == 0 && action.sa_sigaction == on_signal;
}

bool is_our_handler(sighandler_t handler) {
  return reinterpret_cast<void*>(handler) == reinterpret_cast<void*>(on_signal);
}

void give_signal_back() {
  if (has_signal()) sigaction(kSignal, &programs_action, nullptr);
}

}  // namespace extrae::modules::sampling
