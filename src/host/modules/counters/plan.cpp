#include "host/modules/counters/plan.h"

#include <strings.h>

#include <algorithm>
#include <cstdlib>
#include <span>
#include <utility>

#include "host/modules/counters/counter_type.h"
#include "host/modules/counters/papi_library.h"
#include "host/modules/support/labels.h"
#include "shared/format/catalogue.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/process_facts.h"
#include "shared/platform/text.h"

namespace extrae::modules::counters {
namespace {

using platform::take_item;
using Problems = platform::FixedText<600>;
using Name = platform::FixedText<200>;

int domain_named(std::string_view name) {
  if (name == "kernel") return PAPI_DOM_KERNEL;
  if (name == "other") return PAPI_DOM_OTHER;
  return name == "all" ? PAPI_DOM_ALL : PAPI_DOM_USER;
}

// Extrae also takes PAPI's code, in hexadecimal.
int find_code(const Name& name, int& code) {
  if (!std::string_view(name).starts_with("0x")) return papi().event_name_to_code(name.c_str(), &code);
  code = static_cast<int>(std::strtoul(name.c_str(), nullptr, 16));
  return PAPI_OK;
}

int try_event_set(const CounterSet& set) {
  int event_set = PAPI_NULL;
  const int status = start_event_set(set, event_set);
  close_event_set(event_set);
  return status;
}

// PAPI blames the counter when it is the domain that the system refuses.
bool counts_in_user_domain(CounterSet& set) {
  const int domain = std::exchange(set.domain, PAPI_DOM_USER);
  const bool counts = domain != PAPI_DOM_USER && try_event_set(set) == PAPI_OK;
  set.domain = domain;
  return counts;
}

// Null, or why the counter cannot join the set.
const char* add_counter(CounterSet& set, std::string_view given) {
  Name name;
  if (!name.assign({given})) return "its name is too long";
  int code = 0;
  if (const int status = find_code(name, code); status != PAPI_OK) return describe_papi_error(status);
  if (std::ranges::count(std::span(set.codes).first(set.size), code) > 0) return nullptr;
  if (set.size == kMostCounters) return "a set holds 8";
  const size_t index = set.size++;
  set.codes[index] = code;
  int status = try_event_set(set);
  if (status != PAPI_OK && counts_in_user_domain(set)) {
    if (set.domain != PAPI_DOM_ALL) {
      --set.size;
      return "this system counts it only in the domain 'user'";
    }
    platform::warn(
        {"a set of counters uses the domain 'user': this system refuses the domain 'all' for ", name});
    set.domain = PAPI_DOM_USER;
    status = PAPI_OK;
  }
  static constinit PAPI_event_info_t info{};
  if (status == PAPI_OK) status = papi().get_event_info(code, &info);
  if (status != PAPI_OK) {
    --set.size;
    return describe_papi_error(status);
  }
  set.types[index] = type_of_counter(code, given);
  set.labels[index].assign({given.starts_with("0x") ? &info.symbol[0] : given});
  if (IS_PRESET(code)) set.labels[index].append({" [", &info.short_descr[0], "]"});
  return nullptr;
}

void add_counters(CounterSet& set, std::string_view names, Problems& problems) {
  while (!names.empty()) {
    const std::string_view name = take_item(names, ',');
    const char* problem = name.empty() ? nullptr : add_counter(set, name);
    const std::string_view so_far = problems;
    if (problem == nullptr || so_far.ends_with("...")) continue;
    if (so_far.size() > 300 || !problems.append({so_far.empty() ? "" : ", ", name, " (", problem, ")"}))
      problems.append({" ..."});
  }
}

[[gnu::noinline]] void copy_setting(const char* setting, platform::FixedText<4096>& text) {
  text.assign({Setting(setting).text()});
}

}  // namespace

int start_event_set(const CounterSet& set, int& event_set) {
  int status = papi().create_eventset(&event_set);
  if (status != PAPI_OK) return status;
  const int component = papi().get_event_component(set.codes[0]);
  status = component < 0 ? component : papi().assign_eventset_component(event_set, component);
  if (status == PAPI_OK && set.domain != PAPI_DOM_USER) {
    PAPI_option_t option{};
    option.domain.eventset = event_set;
    option.domain.domain = set.domain;
    status = papi().set_opt(PAPI_DOMAIN, &option);
  }
  for (size_t index = 0; index < set.size && status == PAPI_OK; ++index)
    status = papi().add_event(event_set, set.codes[index]);
  return status == PAPI_OK ? papi().start(event_set) : status;
}

void close_event_set(int& event_set) {
  if (event_set == PAPI_NULL) return;
  std::array<long long, kMostCounters> unused{};
  papi().stop(event_set, unused.data());
  papi().cleanup_eventset(event_set);
  papi().destroy_eventset(&event_set);
  event_set = PAPI_NULL;
}

void define_labels(const CounterSet& set) {
  define_quantity(format::kCounterSetType, "Active hardware counter set");
  for (size_t index = 0; index < set.size; ++index) define_quantity(set.types[index], set.labels[index]);
}

void Plan::read_settings() {
  size_ = 0;
  if (Obstacle obstacle; !open_papi(obstacle)) {
    platform::warn({"going on without counters: ", obstacle});
    return;
  }
  // Too large for a small thread's stack all at once.
  static constinit platform::FixedText<4096> all_names;
  static constinit platform::FixedText<4096> all_domains;
  static constinit platform::FixedText<4096> all_times;
  copy_setting("counters", all_names);
  copy_setting("counters_domain", all_domains);
  copy_setting("counters_change_time", all_times);
  std::string_view names = all_names;
  std::string_view domains = all_domains;
  std::string_view times = all_times;
  Problems problems;
  for (unsigned number = 1; !names.empty() && size_ < sets_.size(); ++number) {
    CounterSet& set = sets_[size_];
    set.size = 0;
    set.number = number;
    set.domain = domain_named(take_item(domains, ';'));
    const std::string_view time = take_item(times, ';');
    set.change_after_ns = time.empty() ? 0 : std::strtoull(time.data(), nullptr, 10);
    add_counters(set, take_item(names, ';'), problems);
    if (set.size > 0) ++size_;
  }
  if (!problems.empty()) {
    const std::string_view cause = why_cpu_counters_are_off();
    platform::warn({size_ > 0 ? "leaving out the counters " : "going on without counters: ", problems,
                    cause.empty() ? "" : "; PAPI cannot use this processor: ", cause});
  }
  if (!names.empty()) platform::warn({"only the first 64 sets of counters are used"});
  if (size_ == 0) return;
  read_distribution();
}

void Plan::read_distribution() {
  constexpr std::array kNames{"cyclic", "thread-cyclic", "block", "random"};
  const Setting given("counters_first_set");
  distribution_ = Distribution::kFixed;
  fixed_set_ = 0;
  for (size_t index = 0; index < kNames.size(); ++index) {
    if (strcasecmp(given.c_str(), kNames[index]) != 0) continue;
    distribution_ = static_cast<Distribution>(index + 1);
    return;
  }
  const auto usable = std::span(sets_).first(size_);
  const auto found = std::ranges::find(usable, given.number(), &CounterSet::number);
  if (found != usable.end()) {
    fixed_set_ = found - usable.begin();
  } else if (given.text() != "1") {
    platform::warn({"starting with the first set of counters: '", given.text(),
                    "' is not the number of a usable set, nor cyclic, thread-cyclic, block or random"});
  }
}

size_t Plan::first_set(unsigned thread) const {
  const size_t task = runtime().get_task_id();
  switch (distribution_) {
    case Distribution::kCyclic: return task % size_;
    case Distribution::kThreadCyclic: return (task + thread) % size_;
    case Distribution::kBlock: return std::min(task * size_ / runtime().get_task_count(), size_ - 1);
    case Distribution::kRandom: return platform::random_number() % size_;
    case Distribution::kFixed: break;
  }
  return fixed_set_;
}

size_t Plan::set_after(size_t index, int steps) const {
  if (distribution_ == Distribution::kRandom) return platform::random_number() % size_;
  return (index + size_ + steps % static_cast<int>(size_)) % size_;
}

}  // namespace extrae::modules::counters
