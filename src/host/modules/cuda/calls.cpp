#include "host/modules/cuda/calls.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "host/modules/cuda/event_types.h"
#include "host/modules/cuda/launches.h"
#include "host/modules/support/batch.h"
#include "shared/format/states.h"

namespace extrae::modules::cuda {
namespace {

// Paraver's.
constexpr uint32_t kMemoryTransferState = 17;
constexpr uint32_t kConfiguringState = 32;

struct Call {
  std::atomic<extrae_region_t> region;  // 0 until its first use
  bool queues_work;                     // set before its callback is enabled
};

// CUDA 13 has about 500 ids in the runtime and 850 in the driver.
constexpr CUpti_CallbackId kMostIds = 2048;
constinit std::array<std::array<Call, kMostIds>, 2> calls{};

// The runtime calls the driver, and only the outer call is the program's.
constinit thread_local unsigned depth = 0;
constinit thread_local extrae_region_t open_region = 0;

Call& call_of(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  return calls[domain == CUPTI_CB_DOMAIN_DRIVER_API ? 1 : 0][id];
}

bool has_any(std::string_view name, platform::TextParts parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

// Without what tells versions apart, as in cudaMemcpy_ptds_v7000.
std::string_view plain_name(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  const char* text = nullptr;
  if (cupti().get_callback_name(domain, id, &text) != CUPTI_SUCCESS || text == nullptr) return {};
  const std::string_view name = text;
  return {text, std::min(name.find('_'), name.size())};
}

// Frameworks make ten of these for each launch, and each takes less time than its record would.
bool is_query(std::string_view name) {
  return has_any(name, {"Get", "PeekAtLastError", "IsCapturing", "Occupancy", "SetCurrent", "PushCurrent",
                        "PopCurrent", "ExchangeStreamCaptureMode"});
}

bool queues_work(std::string_view name) {
  return has_any(name, {"Launch", "Memcpy", "Memset"}) && !has_any(name, {"Node", "HostFunc"});
}

uint32_t state_in(std::string_view name) {
  if (has_any(name, {"Synchronize"})) return format::kSynchronizationState;
  if (queues_work(name)) return has_any(name, {"Launch"}) ? kConfiguringState : kMemoryTransferState;
  if (has_any(name, {"Malloc", "Alloc"})) return format::kAllocatingState;
  return has_any(name, {"Free"}) ? format::kFreeingState : format::kOthersState;
}

int64_t value_of(std::string_view name) {
  constexpr auto kExtraesValuesFromOne = std::to_array<std::string_view>(
      {"cudaLaunchKernel", "cudaConfigureCall", "cudaMemcpy", "cudaDeviceSynchronize",
       "cudaStreamSynchronize", "cudaStreamCreate", "cudaMemcpyAsync", "cudaDeviceReset", "cudaThreadExit",
       "cudaStreamDestroy"});
  const auto* known = std::ranges::find(kExtraesValuesFromOne, name);
  return known != kExtraesValuesFromOne.end() ? known - kExtraesValuesFromOne.begin() + 1
                                              : value_for_name(name);
}

extrae_region_t region_of(CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  std::atomic<extrae_region_t>& region = call_of(domain, id).region;
  if (region.load(std::memory_order_relaxed) == 0) [[unlikely]] {
    platform::FixedText<128> name;
    name.assign({plain_name(domain, id)});
    region.store(runtime().define_call(kCallType, value_of(name), state_in(name), name.c_str(), "CUDA"),
                 std::memory_order_relaxed);
  }
  return region.load(std::memory_order_relaxed);
}

void enter(CUpti_CallbackDomain domain, CUpti_CallbackId id, uint32_t correlation) {
  const bool is_launch = call_of(domain, id).queues_work;
  if (is_gate_open()) {
    const extrae_region_t region = region_of(domain, id);
    Batch<8> records;
    records.enter(region);
    if (is_launch) records.message(format::Tag::kSend, arrow_end(correlation));
    if (records.write() != 0) open_region = region;
  }
  if (is_launch) note_launch(correlation, open_region != 0);
}

void leave() {
  if (open_region != 0) Batch<1>().leave(open_region).write(EXTRAE_CLOSING);
  open_region = 0;
}

}  // namespace

void CUPTIAPI on_call(void* /*unused*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* data) {
  if ((domain != CUPTI_CB_DOMAIN_RUNTIME_API && domain != CUPTI_CB_DOMAIN_DRIVER_API) || id >= kMostIds)
    return;
  const auto& call = *static_cast<const CUpti_CallbackData*>(data);
  if (call.callbackSite == CUPTI_API_ENTER) {
    if (depth++ == 0) enter(domain, id, call.correlationId);
  } else if (depth > 0) {  // it is 0 in the call that started CUDA, and us
    if (--depth == 0) leave();
  }
}

void enable_calls(CUpti_SubscriberHandle subscriber) {
  for (const CUpti_CallbackDomain domain : {CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_CB_DOMAIN_DRIVER_API}) {
    for (CUpti_CallbackId id = 1; id < kMostIds; ++id) {
      const std::string_view name = plain_name(domain, id);
      if (!name.starts_with("cu") || is_query(name)) continue;
      call_of(domain, id).queues_work = queues_work(name);
      cupti().enable_callback(1, subscriber, domain, id);
    }
  }
}

}  // namespace extrae::modules::cuda
