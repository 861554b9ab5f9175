#include "host/modules/mpi/call.h"

#include <utility>

#include "shared/format/catalogue.h"

namespace extrae::mpi {

#define EXTRAE_MPI_INFO(name, fortran_name, forms, family, value, state, kind, parameters) \
  {"MPI_" #name, parameters, Family::family, value, state, Kind::kind, {}},
constinit std::array<CallInfo, static_cast<size_t>(CallId::kNone)> all_calls{
    {EXTRAE_MPI_CALLS(EXTRAE_MPI_INFO)}};

constinit Settings settings;

namespace {

constexpr std::array kFamilyNames{"MPI Point-to-point", "MPI Collective Comm", "MPI Other", "MPI One-sided",
                                  "MPI I/O"};

}  // namespace

void index_parameters() {
  for (CallInfo& info : all_calls) {
    info.positions.fill(kAbsent);
    std::string_view parameters = info.parameters;
    for (uint8_t position = 0; !parameters.empty(); ++position) {
      const std::string_view parameter = platform::take_item(parameters, ' ');
      for (size_t role = 0; role < kRoleNames.size(); ++role) {
        if (has_word(kRoleNames[role], parameter)) info.positions[role] = position;
      }
    }
  }
}

uint64_t ask_bytes_in(int64_t count, MPI_Datatype type) {
  // A bad argument is for the real call to report.
  if (type == MPI_DATATYPE_NULL || word_of(type) == 0) return 0;
  MPI_Count size = 0;
  PMPI_Type_size_x(type, &size);
  return static_cast<uint64_t>(count) * static_cast<uint64_t>(size);
}

extrae_region_t Call::define_region(CallId id) {
  // The two share a value, which can have only one label.
  const CallInfo& info = all_calls[static_cast<size_t>(id == CallId::kInit_thread ? CallId::kInit : id)];
  const auto type = static_cast<uint32_t>(info.family);
  name_type(type, kFamilyNames[type - static_cast<uint32_t>(Family::kPointToPoint)]);
  name_value(type, 0, "Outside MPI");
  const extrae_region_t region =
      modules::runtime().define_call(type, info.value, info.state, info.name, "MPI");
  __atomic_store_n(&all_calls[static_cast<size_t>(id)].region, region, __ATOMIC_RELAXED);
  return region;
}

// Between two polls a thread that only loops or sleeps is still waiting. One that computes is not.
uint64_t Call::idle_since_poll(uint64_t now) {
  constexpr uint64_t kLongestLoop = 500;
  constexpr uint64_t kShortestSleep = 20'000;
  const uint64_t gap = now - thread_.polled_ns;
  if (gap < kShortestSleep) return gap <= kLongestLoop ? gap : 0;
  const uint64_t off_cpu = now - modules::thread_cpu_ns();
  const auto more = static_cast<int64_t>(off_cpu - std::exchange(thread_.off_cpu_ns, off_cpu));
  return std::min<uint64_t>(gap, std::max<int64_t>(more, 0));
}

void Call::add_failed_polls(Batch& batch) {
  if (const FailedPolls probes = std::exchange(thread_.probes, {}); probes.count != 0) {
    batch.event(named<format::kFailedProbesType>("Failed MPI probes"), probes.count);
    batch.event(named<format::kFailedProbeTimeType>("Time in failed MPI probes (ns)"), probes.time_ns);
  }
  if (const FailedPolls tests = std::exchange(thread_.tests, {}); tests.count != 0) {
    batch.event(named<format::kFailedTestsType>("Failed MPI tests"), tests.count);
    batch.event(named<format::kFailedTestTimeType>("Time in failed MPI tests (ns)"), tests.time_ns);
  }
  thread_.has_failed_polls = false;
}

}  // namespace extrae::mpi
