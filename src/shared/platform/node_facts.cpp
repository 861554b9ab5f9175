#include "shared/platform/node_facts.h"

#include <sched.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>

#include "shared/platform/file_system.h"
#include "shared/platform/process_facts.h"
#include "shared/platform/text.h"

namespace extrae::platform {
namespace {

constexpr size_t kMostCpus = 8192;  // as in the kernel's largest configuration

class CpuSet {
 public:
  bool has(size_t cpu) const { return CPU_ISSET_S(cpu, sizeof masks_, masks_.data()); }
  void add(size_t cpu) { CPU_SET_S(cpu, sizeof masks_, masks_.data()); }
  void clear() { masks_ = {}; }
  bool read_affinity() { return sched_getaffinity(this_process_id(), sizeof masks_, masks_.data()) == 0; }

 private:
  std::array<cpu_set_t, kMostCpus / CPU_SETSIZE> masks_{};
};

// Too large for the stack of a signal handler or a small thread.
constinit std::array<char, kLongestCpuList> file_text{};
constinit FixedText<kLongestCpuList> binding_text;
constinit CpuSet online;
constinit CpuSet scratch;
constinit NodeFacts facts;

struct Members {
  size_t count = 0;
  size_t last = 0;
};

// Adds the numbers in a file such as "0-3,8" to `set`.
Members read_list(TextParts name, CpuSet& set) {
  FixedText<96> path;
  path.assign({"/sys/devices/system/"});
  path.append(name);
  Members members;
  for_each_range(read_line(path.c_str(), file_text), [&](uint64_t first, std::optional<uint64_t> last) {
    for (size_t cpu = first; cpu <= last.value_or(first) && cpu < kMostCpus; ++cpu) {
      set.add(cpu);
      members = {.count = members.count + 1, .last = cpu};
    }
  });
  return members;
}

size_t read_siblings(size_t cpu, std::string_view kind) {
  return read_list({"cpu/cpu", decimal(cpu), "/topology/", kind, "_siblings_list"}, scratch).count;
}

// Reads one file for each group.
size_t count_groups(std::string_view kind, size_t last_cpu) {
  scratch.clear();
  size_t groups = 0;
  for (size_t cpu = 0; cpu <= last_cpu; ++cpu) {
    if (!online.has(cpu) || scratch.has(cpu)) continue;
    if (read_siblings(cpu, kind) == 0) return 0;
    ++groups;
  }
  return groups;
}

// A file for each of hundreds of cores would take milliseconds. Processors with two kinds of core number one
// kind first, so if the first and the last are alike, all are taken to be.
size_t count_cores(Members cpus) {
  size_t first = 0;
  while (!online.has(first)) ++first;
  const size_t width = read_siblings(first, "thread");
  const bool are_alike = width != 0 && cpus.count % width == 0 && width == read_siblings(cpus.last, "thread");
  return are_alike ? cpus.count / width : count_groups("thread", cpus.last);
}

}  // namespace

const NodeFacts& node_facts() {
  if (facts.page_bytes != 0) return facts;
  if (utsname system{}; uname(&system) == 0) facts.processor.assign({&system.machine[0]});
  if (struct sysinfo system{}; sysinfo(&system) == 0) facts.memory_bytes = system.totalram * system.mem_unit;
  if (const Members cpus = read_list({"cpu/online"}, online); cpus.count > 0) {
    facts.hardware_threads = cpus.count;
    facts.sockets = count_groups("core", cpus.last);
    facts.cores = count_cores(cpus);
  }
  facts.numa_nodes = read_list({"node/online"}, scratch).count;
  facts.page_bytes = getpagesize();  // last, since a fork on another thread may copy any state
  return facts;
}

std::string_view binding() {
  if (!scratch.read_affinity()) return {};
  binding_text.assign({});
  for (size_t cpu = 0; cpu < kMostCpus; ++cpu) {
    if (!scratch.has(cpu)) continue;
    const size_t first = cpu;
    while (scratch.has(cpu + 1)) ++cpu;
    if (!binding_text.append({binding_text.empty() ? "" : ",", decimal(first)}) ||
        (cpu > first && !binding_text.append({"-", decimal(cpu)}))) {
      return {};
    }
  }
  return binding_text;
}

}  // namespace extrae::platform
