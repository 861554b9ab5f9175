#include "host/modules/cuda/cupti_library.h"

#include <dlfcn.h>

#include <atomic>
#include <cstdlib>

#include "host/modules/support/untraced.h"
#include "shared/platform/diagnostics.h"
#include "shared/platform/library_function.h"

namespace extrae::modules::cuda {
namespace {

// Those of CUDA 12.0 and 13.5. Move the newest after comparing its records with the four that we read.
constexpr uint32_t kOldestVersion = 18;
constexpr uint32_t kNewestVersion = 130599;

constinit Cupti functions{};
constinit std::atomic<bool> has_warned{false};

template <typename Function>
bool find(void* library, const char* name, Function& function) {
  if (!platform::find_in(library, name, function)) give_up({"this CUPTI lacks ", name});
  return function != nullptr;
}

void* open_in(std::string_view root, std::string_view file) {
  for (const std::string_view folder : {"/lib64/", "/lib/", "/extras/CUPTI/lib64/"}) {
    platform::Path path;
    path.assign({root, folder, file});
    if (void* library = dlopen(path.c_str(), RTLD_NOW)) return library;
  }
  return nullptr;
}

void* open_release(const char* file) {
  if (void* library = dlopen(file, RTLD_NOW)) return library;
  const char* home = secure_getenv("CUDA_HOME");
  for (const char* root : {home, EXTRAE_CUPTI_ROOT, "/usr/local/cuda"}) {
    if (void* library = root != nullptr && *root != '\0' ? open_in(root, file) : nullptr) return library;
  }
  return nullptr;
}

// A CUPTI does not work with an older driver.
bool is_driver_older_than_13() {
  void* driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (driver == nullptr) return false;
  const auto get_version =
      reinterpret_cast<decltype(&cuDriverGetVersion)>(dlsym(driver, "cuDriverGetVersion"));
  int version = 0;
  return get_version != nullptr && get_version(&version) == CUDA_SUCCESS && version < 13000;
}

// The program's own comes first, as PyTorch's does: two in one process would compete for the driver.
void* open_library() {
  for (const char* file : {"libcupti.so.13", "libcupti.so.12"}) {
    if (void* library = dlopen(file, RTLD_NOW | RTLD_NOLOAD)) return library;
  }
  void* library = is_driver_older_than_13() ? nullptr : open_release("libcupti.so.13");
  return library != nullptr ? library : open_release("libcupti.so.12");
}

bool has_known_records() {
  uint32_t version = 0;
  if (!has_succeeded(functions.get_version(&version))) return false;
  if (version >= kOldestVersion && version <= kNewestVersion) return true;
  give_up({"this CUPTI has version ", platform::decimal(version),
           ", and only the records of CUDA 12.0 to 13.5 are known; put one of those on LD_LIBRARY_PATH"});
  return false;
}

}  // namespace

const Cupti& cupti() { return functions; }

bool open_cupti() {
  void* library = open_library();
  forget_loader_error();
  if (library == nullptr) {
    give_up(
        {"found no libcupti.so.13 or .12 for this driver; put its folder on LD_LIBRARY_PATH, or set "
         "CUDA_HOME"});
    return false;
  }
  return find(library, "cuptiGetResultString", functions.get_result_string) &&
         find(library, "cuptiGetVersion", functions.get_version) && has_known_records() &&
         find(library, "cuptiSubscribe", functions.subscribe) &&
         find(library, "cuptiUnsubscribe", functions.unsubscribe) &&
         find(library, "cuptiGetCallbackName", functions.get_callback_name) &&
         find(library, "cuptiEnableCallback", functions.enable_callback) &&
         find(library, "cuptiActivityRegisterTimestampCallback", functions.register_clock) &&
         find(library, "cuptiActivityRegisterCallbacks", functions.register_buffers) &&
         find(library, "cuptiActivityEnable", functions.enable) &&
         find(library, "cuptiActivityDisable", functions.disable) &&
         find(library, "cuptiActivityFlushAll", functions.flush_all) &&
         find(library, "cuptiActivityGetNextRecord", functions.get_next_record) &&
         find(library, "cuptiActivityGetNumDroppedRecords", functions.get_dropped);
}

bool has_succeeded(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return true;
  if (result == CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED) {
    give_up({"another tool is using CUPTI, which serves one at a time"});
  } else {
    const char* name = nullptr;
    functions.get_result_string(result, &name);
    give_up({"CUPTI does not start (", name != nullptr ? name : "no reason given",
             "); is there a GPU, with a driver as new as CUPTI?"});
  }
  return false;
}

void give_up(platform::TextParts reason) {
  if (has_warned.exchange(true)) return;
  platform::FixedText<512> text;
  text.assign(reason);
  platform::warn({"not recording CUDA: ", text});
}

}  // namespace extrae::modules::cuda
