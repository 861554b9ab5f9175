#include "host/modules/openmp/program_code.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "host/modules/support/runtime.h"
#include "shared/platform/iteration.h"

namespace extrae::modules::openmp {
namespace {

struct Segment {
  uintptr_t begin = 0;
  uintptr_t size = 0;
};

constinit Segment runtime_code;
constinit Segment forwarding_code;  // of our libgomp.so.1
constinit thread_local const char* outlined_body = nullptr;

bool holds(const Segment& segment, uintptr_t address) { return address - segment.begin < segment.size; }

bool is_in_runtime(uintptr_t address) {
  return holds(runtime_code, address) || holds(forwarding_code, address);
}

}  // namespace

void locate_runtime(const void* function) {
  platform::search_objects([function](const dl_phdr_info& object) {
    for (const ElfW(Phdr) & header : platform::segments_of(object)) {
      if (header.p_type != PT_LOAD || (header.p_flags & PF_X) == 0) continue;
      const Segment segment{object.dlpi_addr + header.p_vaddr, header.p_memsz};
      if (holds(segment, reinterpret_cast<uintptr_t>(function))) runtime_code = segment;
      if (std::string_view(object.dlpi_name).ends_with(kOurLibgomp)) forwarding_code = segment;
    }
    return false;
  });
}

// Our libgomp calls it just before it passes a construct on.
extern "C" [[gnu::visibility("default")]] void extrae_openmp_note_body(const void* body) {
  outlined_body = static_cast<const char*>(body) + 1;
}

const void* take_outlined_body() { return std::exchange(outlined_body, nullptr); }

const void* caller_of_forwarder(const void* code) {
  return holds(forwarding_code, reinterpret_cast<uintptr_t>(code)) ? program_code(code) : code;
}

const void* program_code(const void* code) {
  if (!is_in_runtime(reinterpret_cast<uintptr_t>(code))) return code;
  std::array<uint64_t, 8> room{};
  const std::span callers(room.data(), runtime().walk_stack(code, room.data(), room.size()));
  const auto found = std::ranges::find_if_not(callers, is_in_runtime);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was one
  return found != callers.end() ? reinterpret_cast<const void*>(*found) : code;
}

}  // namespace extrae::modules::openmp
