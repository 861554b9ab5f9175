#include "modules/openmp/program_code.h"

#include <link.h>

#include <algorithm>
#include <array>
#include <span>

#include "modules/support/runtime.h"

namespace extrae::modules::openmp {
namespace {

struct Segment {
  uintptr_t begin = 0;
  uintptr_t size = 0;
};

constinit Segment runtime_code;

bool holds(const Segment& segment, uintptr_t address) { return address - segment.begin < segment.size; }

int find_segment(dl_phdr_info* object, size_t /*size*/, void* function) {
  for (const ElfW(Phdr) & header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    const Segment segment{object->dlpi_addr + header.p_vaddr, header.p_memsz};
    if (header.p_type != PT_LOAD || !holds(segment, reinterpret_cast<uintptr_t>(function))) continue;
    runtime_code = segment;
    return 1;
  }
  return 0;
}

}  // namespace

void locate_runtime(const void* function) { dl_iterate_phdr(find_segment, const_cast<void*>(function)); }

const void* program_code(const void* code) {
  if (!holds(runtime_code, reinterpret_cast<uintptr_t>(code))) return code;
  std::array<uint64_t, 6> room{};
  const std::span callers(room.data(), runtime().walk_stack(code, room.data(), room.size()));
  const auto found =
      std::ranges::find_if(callers, [](uint64_t address) { return !holds(runtime_code, address); });
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was one
  return found != callers.end() ? reinterpret_cast<const void*>(*found) : code;
}

}  // namespace extrae::modules::openmp
