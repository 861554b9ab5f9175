// Plays CUPTI for the cuda module. A test calls the stand_in_ functions where a program would call CUDA.
// With the headers of CUDA 13 its records are newer than those that the module reads, as the real ones are.
#include <cupti_activity.h>
#include <cupti_callbacks.h>
#include <cupti_version.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

namespace {

#if CUPTI_API_VERSION >= 130000
using Kernel = CUpti_ActivityKernel10;
using Copy = CUpti_ActivityMemcpy6;
#else
using Kernel = CUpti_ActivityKernel9;
using Copy = CUpti_ActivityMemcpy5;
#endif

union Record {
  CUpti_Activity any;
  Kernel kernel;
  Copy copy;
  CUpti_ActivityMemcpyPtoP4 peer_copy;
  CUpti_ActivityMemset4 memset;
};

constexpr auto kNames = std::to_array<std::string_view>(
    {"INVALID", "cudaLaunchKernel_v7000", "cudaLaunchKernel_ptsz_v7000", "cudaMemcpyAsync_v3020",
     "cudaMemset_v3020", "cudaDeviceSynchronize_v3020", "cudaMalloc_v3020", "cudaGraphLaunch_v10000",
     "cudaGetDevice_v3020", "cuLaunchKernel", "cuMemAlloc_v2"});

struct State {
  std::mutex mutex;
  CUpti_CallbackFunc on_call = nullptr;
  CUpti_TimestampCallbackFunc clock = nullptr;
  CUpti_BuffersCallbackRequestFunc request = nullptr;
  CUpti_BuffersCallbackCompleteFunc complete = nullptr;
  std::set<CUpti_CallbackId> callbacks;
  std::set<CUpti_ActivityKind> kinds;
  std::vector<Record> finished;
  std::vector<Record> unfinished;
  size_t dropped = 0;
  bool is_torn_down = false;
};
State& state = *new State;

// Like the real one, it is of no use after its destructors.
const struct TearDown {
  ~TearDown() { state.is_torn_down = true; }
} tear_down;

long number_in(const char* variable, long otherwise) {
  const char* text = secure_getenv(variable);
  return text != nullptr ? std::strtol(text, nullptr, 10) : otherwise;
}

CUpti_CallbackDomain domain_of(std::string_view name) {
  return name.starts_with("cuda") ? CUPTI_CB_DOMAIN_RUNTIME_API : CUPTI_CB_DOMAIN_DRIVER_API;
}

void hand_over(std::vector<Record>& records) {
  for (size_t done = 0; done < records.size();) {
    uint8_t* buffer = nullptr;
    size_t size = 0;
    size_t most = 0;
    state.request(&buffer, &size, &most);
    const size_t count = std::min(records.size() - done, size / sizeof(Record));
    std::memcpy(buffer, &records[done], count * sizeof(Record));
    state.complete(nullptr, 0, buffer, size, count * sizeof(Record));
    done += count;
  }
  records.clear();
}

// `where` is the correlation id, device, stream, start and end.
template <typename Work>
void queue(Work work, CUpti_ActivityKind kind, const uint64_t* where) {
  work.kind = kind;
  work.correlationId = static_cast<uint32_t>(where[0]);
  work.deviceId = static_cast<uint32_t>(where[1]);
  work.streamId = static_cast<uint32_t>(where[2]);
  work.start = where[3];
  work.end = where[4];
  Record record{};
  std::memcpy(&record, &work, sizeof work);
  const std::scoped_lock lock(state.mutex);
  if (state.kinds.contains(kind)) (work.end != 0 ? state.finished : state.unfinished).push_back(record);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
extern "C" {

uint64_t stand_in_now() { return state.clock(); }
int stand_in_waiting() {
  const std::scoped_lock lock(state.mutex);
  return state.finished.empty() ? 0 : 1;
}
void stand_in_drop(size_t count) {
  const std::scoped_lock lock(state.mutex);
  state.dropped += count;
}

void stand_in_call(const char* name, uint32_t correlation, int is_exit) {
  const auto id = static_cast<CUpti_CallbackId>(std::ranges::find(kNames, name) - kNames.begin());
  CUpti_CallbackData data{};
  data.callbackSite = is_exit != 0 ? CUPTI_API_EXIT : CUPTI_API_ENTER;
  data.correlationId = correlation;
  if (state.callbacks.contains(id)) state.on_call(nullptr, domain_of(name), id, &data);
}

// `shape` is the grid, the block, static and dynamic shared memory, and registers.
void stand_in_kernel(const uint64_t* where, const char* name, const int32_t* shape) {
  Kernel kernel{};
  kernel.name = strdup(name);
  kernel.gridX = shape[0];
  kernel.gridY = shape[1];
  kernel.gridZ = shape[2];
  kernel.blockX = shape[3];
  kernel.blockY = shape[4];
  kernel.blockZ = shape[5];
  kernel.staticSharedMemory = shape[6];
  kernel.dynamicSharedMemory = shape[7];
  kernel.registersPerThread = static_cast<uint16_t>(shape[8]);
  queue(kernel, CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, where);
}

void stand_in_copy(const uint64_t* where, uint64_t bytes, uint8_t kind) {
  const auto fill = [&](auto copy) {
    copy.bytes = bytes;
    copy.copyKind = kind;
    return copy;
  };
  if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_PTOP) {
    queue(fill(CUpti_ActivityMemcpyPtoP4{}), CUPTI_ACTIVITY_KIND_MEMCPY2, where);
  } else {
    queue(fill(Copy{}), CUPTI_ACTIVITY_KIND_MEMCPY, where);
  }
}

void stand_in_memset(const uint64_t* where, uint64_t bytes) {
  CUpti_ActivityMemset4 memset{};
  memset.bytes = bytes;
  queue(memset, CUPTI_ACTIVITY_KIND_MEMSET, where);
}

CUptiResult cuptiGetVersion(uint32_t* version) {
  *version = static_cast<uint32_t>(number_in("STAND_IN_VERSION", 130001));
  return CUPTI_SUCCESS;
}
CUptiResult cuptiGetResultString(CUptiResult /*result*/, const char** text) {
  *text = "STAND_IN_ERROR";
  return CUPTI_SUCCESS;
}
CUptiResult cuptiSubscribe(CUpti_SubscriberHandle* /*handle*/, CUpti_CallbackFunc callback, void* /*data*/) {
  state.on_call = callback;
  return static_cast<CUptiResult>(number_in("STAND_IN_SUBSCRIBE", CUPTI_SUCCESS));
}
CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle /*handle*/) {
  state.callbacks.clear();
  return CUPTI_SUCCESS;
}
CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char** name) {
  if (id >= kNames.size() || domain_of(kNames[id]) != domain) return CUPTI_ERROR_INVALID_PARAMETER;
  *name = kNames[id].data();
  return CUPTI_SUCCESS;
}
CUptiResult cuptiEnableCallback(uint32_t /*enable*/, CUpti_SubscriberHandle /*handle*/,
                                CUpti_CallbackDomain /*domain*/, CUpti_CallbackId id) {
  state.callbacks.insert(id);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  state.clock = clock;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  state.request = request;
  state.complete = complete;
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  state.kinds.insert(kind);
  return static_cast<CUptiResult>(number_in("STAND_IN_ENABLE", CUPTI_SUCCESS));
}
CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  state.kinds.erase(kind);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flag) {
  if (state.is_torn_down) std::abort();
  const std::scoped_lock lock(state.mutex);
  hand_over(state.finished);
  if (flag == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) hand_over(state.unfinished);
  return CUPTI_SUCCESS;
}
// NOLINTNEXTLINE(readability-non-const-parameter)
CUptiResult cuptiActivityGetNextRecord(uint8_t* buffer, size_t size, CUpti_Activity** record) {
  uint8_t* next = *record == nullptr ? buffer : reinterpret_cast<uint8_t*>(*record) + sizeof(Record);
  if (next >= buffer + size) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = reinterpret_cast<CUpti_Activity*>(next);
  return CUPTI_SUCCESS;
}
CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext /*context*/, uint32_t /*stream*/, size_t* dropped) {
  const std::scoped_lock lock(state.mutex);
  *dropped = std::exchange(state.dropped, 0);
  return CUPTI_SUCCESS;
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
