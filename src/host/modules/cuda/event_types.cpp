#include "host/modules/cuda/event_types.h"

#include "host/modules/support/labels.h"
#include "shared/format/catalogue.h"
#include "shared/format/checksum.h"
#include "shared/platform/fixed_text.h"

namespace extrae::modules::cuda {
namespace {

void define_attribute(uint32_t quantity, std::string_view name, uint32_t described) {
  define_quantity(quantity, name);
  platform::FixedText<40> property;
  property.assign({"attribute", std::string_view("\0", 1), platform::decimal(quantity), ";",
                   platform::decimal(described)});
  Batch<8>().add(format::Tag::kProperty, 0, std::as_bytes(std::span(std::string_view(property)))).define();
}

}  // namespace

void define_types() {
  name_nesting_type(kCallType, "CUDA library call", {{0, "End"}});
  name_nesting_type(format::kKernelType, "CUDA kernel", {{0, "End"}});
  name_nesting_type(format::kGpuMemoryType, "CUDA memory operation", {{0, "End"}});
  define_attribute(format::kGpuBytesType, "Bytes", format::kGpuMemoryType);
  uint32_t type = format::kKernelGridType;
  for (const char* name : {"Grid x", "Grid y", "Grid z", "Block x", "Block y", "Block z"})
    define_attribute(type++, name, format::kKernelType);
  define_attribute(kSharedMemoryType, "Shared memory per block", format::kKernelType);
  define_attribute(format::kKernelRegistersType, "Registers per thread", format::kKernelType);
}

int64_t value_for_name(std::string_view name) {
  constexpr uint64_t kFirst = 1000;
  return static_cast<int64_t>(kFirst + format::hash(name) % (INT32_MAX - kFirst));
}

}  // namespace extrae::modules::cuda
