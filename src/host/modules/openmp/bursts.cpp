#include "host/modules/openmp/bursts.h"

#include <dlfcn.h>

#include <utility>

#include "host/modules/support/clocks.h"
#include "host/modules/support/labels.h"
#include "host/modules/support/untraced.h"
#include "shared/format/catalogue.h"

namespace extrae::modules::openmp {
namespace {

constexpr uint64_t kDetailedMode = 1;
constexpr uint64_t kBurstMode = 2;

constinit bool is_mpi_loaded = false;

[[gnu::constructor]] void look_for_mpi_module() {
  call_untraced([] {
    is_mpi_loaded = dlopen("libextrae-mpi.so", RTLD_LAZY | RTLD_NOLOAD) != nullptr;
    forget_loader_error();
  });
}

}  // namespace

void Bursts::set_threshold(uint64_t threshold_ns) {
  const bool was_on = std::exchange(threshold_ns_, threshold_ns) != 0;
  if (was_on == is_on()) return;
  began_ns_ = 0;
  name_type(format::kModeType, "Tracing mode", {{kDetailedMode, "Detailed"}, {kBurstMode, "CPU Bursts"}});
  name_type(format::kBurstType, "CPU burst");
  Batch<2>().event(format::kModeType, is_on() ? kBurstMode : kDetailedMode).write(EXTRAE_CLOSING);
}

void Bursts::follow(bool is_computing, unsigned flags) {
  if (!is_on() || is_computing == (began_ns_ != 0)) return;
  if (is_computing) {
    // Writing nothing gives the time in ticks.
    began_ticks_ = runtime().write_records(nullptr, 0, 0);
    began_ns_ = began_ticks_ != 0 ? monotonic_ns() : 0;
  } else if (monotonic_ns() - std::exchange(began_ns_, 0) >= threshold_ns_) {
    const extrae_region_t burst =
        runtime().define_call(format::kBurstType, 1, format::kRunningState, "Computation", "");
    runtime().write_past_region(burst, began_ticks_);
    if (flags != 0) runtime().write_records(nullptr, 0, flags);
  }
}

bool has_mpi_module() { return is_mpi_loaded; }

}  // namespace extrae::modules::openmp
