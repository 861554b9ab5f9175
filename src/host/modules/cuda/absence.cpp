#include "host/modules/cuda/absence.h"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>

#include "shared/platform/fixed_text.h"
#include "shared/platform/iteration.h"
#include "shared/symbols/elf_file.h"

namespace extrae::modules::cuda {

bool is_cuda_program() {
  const auto is_cuda_library = [](const dl_phdr_info& object) {
    const std::string_view file = platform::after_last(object.dlpi_name, '/');
    return file.starts_with("libcudart.so") || file.starts_with("libcuda.so");
  };
  // nvcc links the runtime statically, so only a section's name gives its programs away.
  return platform::search_objects(is_cuda_library) ||
         !symbols::ElfFile("/proc/self/exe").section(".nv_fatbin").empty();
}

const char* what_the_machine_lacks() {
  if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) return "there is no NVIDIA driver (libcuda.so.1)";
  if (const char* visible = secure_getenv("CUDA_VISIBLE_DEVICES");
      visible != nullptr && (*visible == '\0' || *visible == '-'))
    return "CUDA_VISIBLE_DEVICES hides every GPU";
  // On Linux, on Windows and on Jetson.
  for (const char* device : {"/dev/nvidiactl", "/dev/dxg", "/dev/nvmap"}) {
    if (access(device, F_OK) == 0) return nullptr;
  }
  return "there is no GPU";
}

}  // namespace extrae::modules::cuda
