#include "host/runtime/module_files.h"

#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include "shared/platform/diagnostics.h"
#include "shared/platform/launch.h"

namespace extrae::runtime {
namespace {

// Written once, at load.
constinit platform::Path directory;
constinit struct stat directory_at_load{};

// The jar unpacks the runtime into a temporary directory and removes it. Anybody can then take the name.
bool is_same_directory() {
  struct stat now{};
  return std::string_view(directory).starts_with('/') && stat(directory.c_str(), &now) == 0 &&
         now.st_dev == directory_at_load.st_dev && now.st_ino == directory_at_load.st_ino &&
         now.st_uid == directory_at_load.st_uid;
}

}  // namespace

void remember_module_directory() {
  platform::own_directory(directory);
  if (stat(directory.c_str(), &directory_at_load) != 0) directory.assign({});
}

bool is_shared_runtime() { return true; }

void load_module(std::string_view name) {
  platform::FixedText<64> file;
  file.assign({"libextrae-", name, ".so"});
  if (dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr) return;
  platform::Path path;
  if (!is_same_directory() || !path.assign({directory, "/", file}) || access(path.c_str(), F_OK) != 0) {
    const bool is_install = is_same_directory() && path.assign({directory, "/../etc/extrae.sh"}) &&
                            access(path.c_str(), F_OK) == 0;
    if (is_install) {
      platform::warn({"going on without the module '", name, "': ", file,
                      " is not in this install; it takes a build with EXTRAE_BUILD_MODULES=ON"});
    } else {
      platform::warn({"going on without the module '", name, "': ", file,
                      " is not beside the runtime; use a full install's extrae run --with ", name});
    }
  } else if (dlopen(path.c_str(), RTLD_NOW) == nullptr) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the text for each thread
    platform::warn({"going on without the module '", name, "': ", dlerror()});
  }
}

}  // namespace extrae::runtime
