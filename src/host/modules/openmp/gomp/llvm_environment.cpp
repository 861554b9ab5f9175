#include "host/modules/openmp/gomp/llvm_environment.h"

#include <pthread.h>
#include <sched.h>
#include <strings.h>
#include <unistd.h>

#include <cctype>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <utility>

#include "host/modules/openmp/gomp/entry_points.h"
#include "host/modules/openmp/gomp/llvm_runtime.h"
#include "shared/platform/fixed_text.h"

namespace extrae::modules::gomp {
namespace {

using platform::decimal;

constexpr std::string_view kNoAffinity = "KMP_AFFINITY=disabled";

// Each of these is how libgomp always behaves. The last two keep LLVM's runtime from printing or aborting.
constexpr auto kFixedVariables = std::to_array<std::string_view>({
    "KMP_FORCE_MONOTONIC_DYNAMIC_SCHEDULE=true",
    "KMP_INHERIT_FP_CONTROL=false",
    "KMP_LOCK_KIND=futex",
    "LIBOMP_USE_HIDDEN_HELPER_TASK=false",
    "KMP_WARNINGS=false",
    "KMP_DUPLICATE_LIB_OK=true",
});

void put(FILE* variables, platform::TextParts parts) {
  for (const std::string_view part : parts) std::fwrite(part.data(), 1, part.size(), variables);
}

void set(FILE* variables, platform::TextParts parts) {
  put(variables, parts);
  std::fputc('\0', variables);
}

const char* variable(const char* name) {
  const char* value =
      std::getenv(name);  // NOLINT(concurrency-mt-unsafe): libgomp reads it at the same moment
  if (value == nullptr) return "";
  while (std::isspace(*value) != 0) ++value;
  return value;
}

// A number that may be followed by one of `units`, each `step` times the one before.
std::optional<uint64_t> read_amount(const char* name, std::string_view units, uint64_t step,
                                    uint64_t plain_unit) {
  const char* text = variable(name);
  char* rest = nullptr;
  uint64_t amount = std::strtoull(text, &rest, 10);
  if (rest == text || *text == '-') return std::nullopt;
  while (std::isspace(*rest) != 0) ++rest;
  if (*rest == '\0') return amount * plain_unit;
  const size_t power = units.find(static_cast<char>(std::tolower(*rest)));
  if (power == std::string_view::npos || rest[1 + std::strspn(rest + 1, " \t\r\n")] != '\0')
    return std::nullopt;
  for (size_t index = 0; index < power; ++index) amount *= step;
  return amount;
}

// libgomp has no call that tells it.
uint64_t stack_size() {
  for (const char* name : {"OMP_STACKSIZE", "OMP_STACKSIZE_ALL", "GOMP_STACKSIZE"}) {
    const uint64_t size = read_amount(name, "bkmg", 1024, 1024).value_or(0);
    if (std::cmp_greater_equal(size, PTHREAD_STACK_MIN)) return size;
  }
  pthread_attr_t defaults;
  size_t size = 0;
  pthread_attr_init(&defaults);
  pthread_attr_getstacksize(&defaults, &size);
  pthread_attr_destroy(&defaults);
  return size;
}

// libgomp counts how long an idle thread spins in rounds, and LLVM's runtime in milliseconds.
void set_spinning(FILE* variables) {
  constexpr uint64_t kUsualRounds = 300'000;
  constexpr uint64_t kRoundsPerMs = 100'000;
  const char* policy = variable("OMP_WAIT_POLICY");
  const std::optional<uint64_t> rounds = read_amount("GOMP_SPINCOUNT", " kmgt", 1000, 1);
  if (strncasecmp(variable("GOMP_SPINCOUNT"), "infinit", 7) == 0 ||
      (!rounds && strncasecmp(policy, "active", 6) == 0)) {
    set(variables, {"KMP_BLOCKTIME=infinite"});
    return;
  }
  const uint64_t usual = strncasecmp(policy, "passive", 7) == 0 ? 0 : kUsualRounds;
  set(variables, {"KMP_BLOCKTIME=", decimal((rounds.value_or(usual) + kRoundsPerMs - 1) / kRoundsPerMs)});
}

// libgomp tells only the first item of a list for nested regions.
void set_list(FILE* variables, const char* name, std::string_view first_item) {
  const std::string_view list = variable(name);
  set(variables, {name, "=", list.find(',') != std::string_view::npos ? list : first_item});
}

void set_binding(FILE* variables) {
  // libgomp takes `true` for `close`, and LLVM's runtime for `spread`.
  constexpr std::array kPolicies{"false", "close", "master", "close", "spread"};
  const int policy = own_libgomp.call<int>("omp_get_proc_bind");
  const int places = own_libgomp.call<int>("omp_get_num_places");
  if (policy == 0 || places == 0) {
    // Otherwise threads would lose an affinity that the program has set.
    set(variables, {kNoAffinity});
    return;
  }
  set_list(variables, "OMP_PROC_BIND", kPolicies[policy % kPolicies.size()]);
  set(variables, {"KMP_TOPOLOGY_METHOD=flat"});
  put(variables, {"OMP_PLACES="});
  for (int place = 0; place < places; ++place) {
    const cpu_set_t cpus = cpus_of_place(place);
    std::string_view separator = place == 0 ? "{" : ",{";
    for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
      if (CPU_ISSET(cpu, &cpus)) put(variables, {std::exchange(separator, ","), decimal(cpu)});
    }
    put(variables, {"}"});
  }
  set(variables, {});
}

void set_controls(FILE* variables) {
  constexpr std::array kSchedules{"static", "static", "dynamic", "guided", "auto"};
  const Controls controls = read_controls(own_libgomp);
  const std::string_view schedule = kSchedules[(controls.schedule & ~kMonotonic) % kSchedules.size()];
  const bool has_chunk = controls.chunk > 0 && schedule != "auto";
  set(variables, {"OMP_SCHEDULE=", (controls.schedule & kMonotonic) != 0 ? "monotonic:" : "", schedule,
                  has_chunk ? "," : "", has_chunk ? decimal(controls.chunk).c_str() : ""});
  set_list(variables, "OMP_NUM_THREADS", decimal(controls.threads));
  set(variables, {"OMP_DYNAMIC=", decimal(controls.is_dynamic)});
  set(variables, {"OMP_MAX_ACTIVE_LEVELS=", decimal(controls.active_levels)});
  set(variables, {"OMP_THREAD_LIMIT=", decimal(own_libgomp.call<int>("omp_get_thread_limit"))});
  set(variables, {"OMP_CANCELLATION=", decimal(own_libgomp.call<int>("omp_get_cancellation"))});
  set(variables, {"OMP_MAX_TASK_PRIORITY=", decimal(own_libgomp.call<int>("omp_get_max_task_priority"))});
  set(variables,
      {"OMP_DEFAULT_DEVICE=", decimal(std::max(0, own_libgomp.call<int>("omp_get_default_device")))});
}

bool is_for_openmp(std::string_view assignment) {
  return (assignment.starts_with("OMP_") && !assignment.starts_with("OMP_TOOL")) ||
         assignment.starts_with("GOMP_") || assignment.starts_with("KMP_") ||
         assignment.starts_with("LIBOMP_");
}

}  // namespace

char** make_llvm_environment() {
  char* text = nullptr;
  size_t size = 0;
  FILE* variables = open_memstream(&text, &size);
  if (variables == nullptr) return nullptr;
  for (char** inherited = environ; inherited != nullptr && *inherited != nullptr; ++inherited) {
    if (!is_for_openmp(*inherited)) set(variables, {*inherited});
  }
  for (const std::string_view fixed : kFixedVariables) set(variables, {fixed});
  set(variables, {"OMP_STACKSIZE=", decimal(stack_size()), "B"});
  set_spinning(variables);
  set_binding(variables);
  set_controls(variables);
  if (std::fclose(variables) != 0) return nullptr;

  const auto count = static_cast<size_t>(std::count(text, text + size, '\0'));
  auto** environment = static_cast<char**>(std::calloc(count + 1, sizeof(char*)));
  for (size_t index = 0; environment != nullptr && index < count; ++index) {
    environment[index] = text;
    text += std::strlen(text) + 1;
  }
  return environment;
}

// With affinity disabled, LLVM's runtime fails an assertion when it starts for a second time.
void adapt_to_forked_child(char** environment) {
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (*environment == kNoAffinity) *environment = const_cast<char*>("KMP_AFFINITY=none");
  }
}

}  // namespace extrae::modules::gomp
