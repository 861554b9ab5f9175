#include "host/modules/cuda/absence.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::modules::cuda {
namespace {

int is_cuda_library(dl_phdr_info* object, size_t /*size*/, void* /*unused*/) {
  const std::string_view file = platform::after_last(object->dlpi_name, '/');
  return file.starts_with("libcudart.so") || file.starts_with("libcuda.so") ? 1 : 0;
}

template <typename Data>
bool read_at(int file, uint64_t offset, Data& data) {
  return pread(file, &data, sizeof data, static_cast<off_t>(offset)) == sizeof data;
}

// nvcc links the runtime statically, so only a section's name gives its programs away.
bool has_gpu_code(int file) {
  ElfW(Ehdr) header{};
  ElfW(Shdr) names{};
  if (!read_at(file, 0, header) || !read_at(file, header.e_shoff + header.e_shstrndx * sizeof names, names))
    return false;
  std::array<char, 4096> text{};
  const ssize_t size = pread(file, text.data(), std::min<size_t>(text.size(), names.sh_size),
                             static_cast<off_t>(names.sh_offset));
  return size > 0 && std::string_view(text.data(), size).find(".nv_fatbin") != std::string_view::npos;
}

}  // namespace

bool is_cuda_program() {
  if (dl_iterate_phdr(is_cuda_library, nullptr) != 0) return true;
  const int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool has_code = has_gpu_code(file);
  close(file);
  return has_code;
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
