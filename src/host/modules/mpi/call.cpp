#include "host/modules/mpi/call.h"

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

constinit EventType failed_probes{format::kFailedProbesType, "Failed MPI probes"};
constinit EventType failed_probe_time{format::kFailedProbeTimeType, "Time in failed MPI probes (ns)"};
constinit EventType failed_tests{format::kFailedTestsType, "Failed MPI tests"};
constinit EventType failed_test_time{format::kFailedTestTimeType, "Time in failed MPI tests (ns)"};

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

void Call::add_failed_polls(Batch& batch) {
  const auto add = [&](FailedPolls& polls, EventType& count, EventType& time) {
    if (polls.count == 0) return;
    count.add(batch, polls.count);
    time.add(batch, polls.time_ns);
    polls = {};
  };
  add(thread_.probes, failed_probes, failed_probe_time);
  add(thread_.tests, failed_tests, failed_test_time);
  thread_.has_failed_polls = false;
}

}  // namespace extrae::mpi
