#include "host/modules/cuda/activities.h"

#include <cxxabi.h>

#include <cstdlib>

#include "host/modules/cuda/event_types.h"
#include "host/modules/cuda/launches.h"
#include "host/modules/support/batch.h"
#include "host/modules/support/untraced.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"

namespace extrae::modules::cuda {
namespace {

using format::Tag;

// Remembers what is slow to define. A key that loses its place is defined again, to the same effect.
template <typename Value>
class Memo {
 public:
  template <typename Define>
  Value operator()(uint64_t key, Define define) {
    Entry& entry = entries_[key % entries_.size()];
    if (entry.value == 0 || entry.key != key) entry = {key, define()};
    return entry.value;
  }

 private:
  struct Entry {
    uint64_t key;
    Value value;
  };
  std::array<Entry, 4093> entries_{};
};

constinit Memo<extrae_track_t> tracks;
constinit Memo<extrae_region_t> kernels;

extrae_track_t track_of(uint32_t device, uint32_t stream) {
  return tracks(uint64_t{device} << 32 | stream, [=] {
    platform::FixedText<48> name;
    name.assign({"GPU ", platform::decimal(device), " stream ", platform::decimal(stream)});
    return Extrae_define_track(name.c_str());
  });
}

extrae_region_t kernel_region(const char* symbol) {
  return kernels(format::hash(std::string_view(symbol)), [symbol] {
    platform::FixedText<4096> name;
    call_untraced([&] {
      // It would take a plain name such as "f" for a type.
      const bool is_mangled = std::string_view(symbol).starts_with("_Z");
      char* demangled = is_mangled ? abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr) : nullptr;
      std::string_view text = demangled != nullptr ? demangled : symbol;
      if (text.starts_with("void ")) text.remove_prefix(sizeof "void " - 1);
      name.assign({text});
      std::free(demangled);
    });
    return runtime().define_call(format::kKernelType, value_for_name(name), 0, name.c_str(), "CUDA");
  });
}

// The values are CUPTI's kinds of copy, with two more.
constexpr unsigned kOtherCopy = 11;
constexpr unsigned kMemset = 12;

extrae_region_t memory_region(unsigned value) {
  constexpr std::array kNames{"Copy host to device",
                              "Copy device to host",
                              "Copy host to array",
                              "Copy array to host",
                              "Copy array to array",
                              "Copy array to device",
                              "Copy device to array",
                              "Copy device to device",
                              "Copy host to host",
                              "Copy peer to peer",
                              "Copy",
                              "Memset"};
  static_assert(CUPTI_ACTIVITY_MEMCPY_KIND_PTOP + 1 == kOtherCopy && kNames.size() == kMemset);
  return runtime().define_call(format::kGpuMemoryType, value, 0, kNames[value - 1], "CUDA");
}

// One span, with the attributes that follow it.
class Span {
 public:
  Span(const format::Placed& place, extrae_region_t region, uint64_t duration) : place_(place) {
    add(Tag::kSpan, region, duration);
  }
  void describe(uint32_t type, uint64_t value) { add(Tag::kEvent, type, value); }
  void describe_extent(uint32_t x_type, int32_t x, int32_t y, int32_t z) {
    describe(x_type, x);
    if (y > 1) describe(x_type + 1, y);
    if (z > 1) describe(x_type + 2, z);
  }
  void end_arrow(uint32_t correlation) {
    add(Tag::kReceive, sizeof(format::MessageEnd), arrow_end(correlation));
  }
  // Also during a pause that began after the launch.
  void write() const { records_.write(EXTRAE_CLOSING); }

 private:
  template <typename Rest>
  void add(Tag tag, uint32_t operand, const Rest& rest) {
    const struct {
      uint64_t head;
      Rest rest;
    } inner{format::head_word(tag, 0, operand), rest};
    records_.add(Tag::kPlaced, 0, format::bytes_of(place_), format::bytes_of(inner));
  }

  format::Placed place_;
  Batch<64> records_;
};

extrae_region_t region_of(const KernelRecord& kernel) {
  return kernel_region(kernel.name != nullptr ? kernel.name : "(unnamed kernel)");
}
extrae_region_t region_of(const MemsetRecord& /*memset*/) { return memory_region(kMemset); }
extrae_region_t region_of(const auto& copy) {
  return memory_region(copy.copyKind > 0 && copy.copyKind < kOtherCopy ? copy.copyKind : kOtherCopy);
}

void describe(Span& span, const KernelRecord& kernel) {
  span.describe_extent(format::kKernelGridType, kernel.gridX, kernel.gridY, kernel.gridZ);
  span.describe_extent(kBlockType, kernel.blockX, kernel.blockY, kernel.blockZ);
  if (const int64_t shared = int64_t{kernel.staticSharedMemory} + kernel.dynamicSharedMemory; shared > 0)
    span.describe(kSharedMemoryType, shared);
  span.describe(format::kKernelRegistersType, kernel.registersPerThread);
}
void describe(Span& span, const auto& operation) { span.describe(format::kGpuBytesType, operation.bytes); }

// False if it belongs in the trace, but has no times.
template <typename Record>
bool record(const CUpti_Activity* activity) {
  const Record& work = *reinterpret_cast<const Record*>(activity);
  const Decision decision = decide_work(work.correlationId);
  if (decision == Decision::kLeaveOut) return true;
  if (work.start == CUPTI_TIMESTAMP_UNKNOWN || work.end < work.start) return false;
  const format::Placed place{track_of(work.deviceId, work.streamId), static_cast<int64_t>(work.start),
                             format::PlacedClock::kMonotonic, 0};
  Span span(place, region_of(work), work.end - work.start);
  describe(span, work);
  if (decision == Decision::kRecordWithArrow) span.end_arrow(work.correlationId);
  span.write();
  return true;
}

bool record_any(const CUpti_Activity* activity) {
  switch (activity->kind) {
    case CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL: return record<KernelRecord>(activity);
    case CUPTI_ACTIVITY_KIND_MEMCPY: return record<CopyRecord>(activity);
    case CUPTI_ACTIVITY_KIND_MEMCPY2: return record<PeerCopyRecord>(activity);
    case CUPTI_ACTIVITY_KIND_MEMSET: return record<MemsetRecord>(activity);
    default: return true;  // the program asked for it
  }
}

}  // namespace

uint64_t record_activities(uint8_t* buffer, size_t size) {
  uint64_t unfinished = 0;
  for (CUpti_Activity* activity = nullptr; cupti().get_next_record(buffer, size, &activity) == CUPTI_SUCCESS;)
    unfinished += record_any(activity) ? 0 : 1;
  return unfinished;
}

}  // namespace extrae::modules::cuda
