#include "host/modules/counters/papi_library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include <bit>

#include "shared/platform/library_function.h"

namespace extrae::modules::counters {
namespace {

constinit Papi functions{};
constinit bool is_loaded = false;
constinit pid_t started_in = 0;

// The user's library path comes before the place where the build found it.
void* open_library() {
  platform::FixedText<32> file;
  file.assign({"libpapi.so.", platform::decimal(PAPI_VERSION_MAJOR(PAPI_VERSION)), ".",
               platform::decimal(PAPI_VERSION_MINOR(PAPI_VERSION))});
  void* library = dlopen(file.c_str(), RTLD_NOW);
  if (library != nullptr || std::string_view(EXTRAE_PAPI_DIRECTORY).empty()) return library;
  return dlopen(EXTRAE_PAPI_DIRECTORY "/libpapi.so", RTLD_NOW);
}

bool load() {
  void* library = open_library();
#define EXTRAE_PAPI_FIND(name) &&platform::find_in(library, "PAPI_" #name, functions.name)
  return library != nullptr EXTRAE_PAPI_FUNCTIONS(EXTRAE_PAPI_FIND);
}

}  // namespace

const Papi& papi() { return functions; }

bool open_papi(Obstacle& obstacle) {
  if (started_in == getpid()) return true;
  is_loaded = is_loaded || load();
  if (!is_loaded) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread
    obstacle.assign({dlerror()});
    return false;
  }
  int status = functions.library_init(PAPI_VER_CURRENT);
  if (status == PAPI_VER_CURRENT)
    status = functions.thread_init([] { return std::bit_cast<unsigned long>(pthread_self()); });
  if (status != PAPI_OK) {
    obstacle.assign({"PAPI does not start: ", describe_papi_error(status)});
    return false;
  }
  started_in = getpid();
  return true;
}

const char* describe_papi_error(int error) {
  const char* text = functions.strerror(error);
  return text != nullptr ? text : "unknown error";
}

const char* why_cpu_counters_are_off() {
  const PAPI_component_info_t* cpu = functions.get_component_info(0);
  return cpu != nullptr && cpu->disabled != PAPI_OK ? cpu->disabled_reason : "";
}

}  // namespace extrae::modules::counters
