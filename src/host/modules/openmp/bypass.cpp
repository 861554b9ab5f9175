// Says so when a program's OpenMP goes to a libgomp directly, which has no OMPT.
#include <dlfcn.h>

#include "host/modules/openmp/constructs.h"
#include "host/modules/openmp/program_code.h"
#include "host/modules/support/untraced.h"
#include "shared/platform/environment.h"
#include "shared/platform/iteration.h"

namespace extrae::modules::openmp {
namespace {

// Stays empty if there is none but ours and the one that ours has opened.
void find_other_libgomp(platform::Path& other) {
  bool has_ours = false;
  platform::search_objects([&](const dl_phdr_info& object) {
    const std::string_view path = object.dlpi_name;
    const std::string_view file = platform::after_last(path, '/');
    has_ours = has_ours || path.ends_with(kOurLibgomp);
    if (file.starts_with("libgomp") && !(has_ours && file == "libgomp.so.1")) other.assign({path});
    return false;
  });
}

// Ours or LLVM's runtime may have been preloaded in front of it, or it may be LLVM's under gcc's name.
bool has_ompt_in_its_place(const char* libgomp) {
  Dl_info first{};
  if (dladdr(dlsym(RTLD_DEFAULT, "GOMP_parallel"), &first) != 0) libgomp = first.dli_fname;
  void* library = dlopen(libgomp, RTLD_LAZY | RTLD_NOLOAD);
  const bool is_llvms = library != nullptr && dlsym(library, "__kmpc_fork_call") != nullptr;
  if (library != nullptr) dlclose(library);
  forget_loader_error();
  return is_llvms || std::string_view(libgomp).ends_with(kOurLibgomp);
}

void warn_if_bypassed() {
  platform::Path other;
  find_other_libgomp(other);
  bool is_traced = other.empty() || !is_recording();
  if (!is_traced) call_untraced([&] { is_traced = has_ompt_in_its_place(other.c_str()); });
  Dl_info module{};
  if (is_traced || dladdr(kOurLibgomp.data(), &module) == 0) return;
  if (platform::variable("LD_LIBRARY_PATH").find("extrae-openmp") == std::string_view::npos) {
    say_why_untraced(
        {"OpenMP is not traced: this program runs on gcc's libgomp, which has no OMPT. Use `extrae run "
         "--with openmp`, or put our lib/extrae-openmp first in LD_LIBRARY_PATH"});
  } else {
    say_why_untraced({"OpenMP is not traced: this program brings its own libgomp, ", other,
                      ", which has no OMPT. Also set LD_PRELOAD=",
                      platform::before_last(module.dli_fname, '/'), kOurLibgomp});
  }
}

// Python loads its libraries in between. The same line is printed only once.
[[gnu::constructor]] void on_load() { warn_if_bypassed(); }
[[gnu::destructor]] void on_unload() { warn_if_bypassed(); }

}  // namespace
}  // namespace extrae::modules::openmp
