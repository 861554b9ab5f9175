#include "host/modules/mpi/bursts.h"

#include "shared/format/catalogue.h"

namespace extrae::mpi {
namespace {

constexpr uint64_t kDetailedMode = 1;
constexpr uint64_t kBurstMode = 2;

void add_totals(Batch& batch, Totals& totals) {
  if (!settings.has_statistics) return;
  constexpr uint32_t kFirst = format::kFirstBurstTotalType;
  batch.event(named<kFirst>("MPI messages sent and received"), totals.messages);
  batch.event(named<kFirst + 1>("Bytes sent in MPI messages"), totals.message_bytes_sent);
  batch.event(named<kFirst + 2>("Bytes received in MPI messages"), totals.message_bytes_received);
  batch.event(named<kFirst + 3>("MPI collectives"), totals.collectives);
  batch.event(named<kFirst + 4>("Bytes sent in MPI collectives"), totals.collective_bytes_sent);
  batch.event(named<kFirst + 5>("Bytes received in MPI collectives"), totals.collective_bytes_received);
  batch.event(named<kFirst + 6>("Time in MPI (ns)"), totals.time_ns);
  totals = {};
}

// Only the bursts are shown as running.
void add_change_of_mode(Batch& batch, bool to_bursts) {
  name_value(format::kModeType, kDetailedMode, "Detailed");
  name_value(format::kModeType, kBurstMode, "CPU Bursts");
  batch.event(named<format::kModeType>("Tracing mode"), to_bursts ? kBurstMode : kDetailedMode);
  if (to_bursts) {
    name_type(format::kBurstType, "CPU burst");
    batch.push_state(format::kIdleState);
  } else {
    batch.pop_state();
  }
}

}  // namespace

void end_computation(ThreadState& thread, uint64_t threshold_ns, bool is_last) {
  thread.entered_ns = monotonic_ns();
  const bool was_in_mode = thread.is_in_burst_mode;
  thread.is_in_burst_mode = threshold_ns != 0 && !is_last;
  if (threshold_ns != 0) thread.threshold_ns = threshold_ns;
  const bool is_burst =
      was_in_mode && thread.left_ns != 0 && thread.entered_ns - thread.left_ns >= thread.threshold_ns;
  if (!is_burst && was_in_mode == thread.is_in_burst_mode) return;

  if (is_burst) {
    const extrae_region_t burst =
        modules::runtime().define_call(format::kBurstType, 1, format::kRunningState, "Computation", "");
    modules::runtime().write_past_region(burst, thread.left_ticks);
  }
  Batch batch;
  if (was_in_mode) add_totals(batch, thread.totals);
  if (was_in_mode != thread.is_in_burst_mode) add_change_of_mode(batch, thread.is_in_burst_mode);
  batch.write(EXTRAE_CLOSING | modules::counters_if(settings.reads_counters, EXTRAE_MPI_HWC_OPTION));
}

void begin_computation(ThreadState& thread) {
  // Writing nothing gives the time in ticks.
  thread.left_ticks = modules::runtime().write_records(nullptr, 0, 0);
  const uint64_t now = monotonic_ns();
  thread.totals.time_ns += now - thread.entered_ns;
  thread.left_ns = thread.left_ticks != 0 ? now : 0;
}

}  // namespace extrae::mpi
