#include "tools/extrae/libraries.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include "offline/io/file.h"
#include "offline/io/text.h"
#include "shared/platform/environment.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModulePrefix = "libextrae-";

struct Module {
  std::string_view name;
  std::string_view needs{};  // to be built
  bool needs_glibc = false;
};

constexpr auto kModules = std::to_array<Module>({
    {"counters"},
    {"cuda", "the headers of CUDA 12 or 13 with CUPTI's (set CUDAToolkit_ROOT)", true},
    {"functions"},
    {"heap"},
    {"io"},
    {"mpi", "an MPI's headers (Debian: libopenmpi-dev or libmpich-dev)"},
    {"openmp", "omp-tools.h (Debian: libomp-dev)", true},
    {"pthread"},
    {"sampling"},
    {"shmem"},
});

// Ours come last: a sanitizer's library must be the first, and on the path we only supply what is missing.
std::string list_with(const char* variable, const std::vector<std::string>& ours) {
  const std::string_view theirs = platform::variable(variable);
  const std::string joined = fmt::to_string(fmt::join(ours, ":"));
  return io::trimmed(theirs).empty() ? joined : fmt::format("{}:{}", theirs, joined);
}

// A program that was built for the other C library must still start. For glibc's libraries a filter sees to
// that. musl's loader takes a tab for a separator, and glibc's for part of a name, which it then ignores.
std::string to_preload(std::string_view name, std::string file) {
  const fs::path directory = library_directory();
  if (access((directory / file).c_str(), R_OK) != 0)
    io::throw_system_error("cannot preload", directory / file);
  const std::string filter = fmt::format("libextrae_preload_{}.so", name);
  if (access((directory / filter).c_str(), R_OK) == 0) file = filter;
  // The loader splits its list at blanks. It then finds the bare name on the library path.
  if (directory.native().find(' ') == std::string::npos) file = directory / file;
  return kIsForMusl ? file + '\t' : file;
}

// The same directory, by a path that is longer than any that musl's loader searches.
std::string hidden_from_musl(const std::string& directory) {
  constexpr size_t kMuslPathLimit = 512;
  return std::string(kMuslPathLimit - std::min(kMuslPathLimit, directory.size()), '/') + directory;
}

std::string module_to_preload(const std::string& name) {
  if (!installed_modules().contains(name)) throw UsageError(explain_missing_module(name));
  return to_preload(name, fmt::format("{}{}.so", kModulePrefix, name));
}

// A sanitizer's library has to stay the first. This command got the user's LD_PRELOAD too.
bool preloads_other_than_sanitizer() {
  return secure_getenv("LD_PRELOAD") != nullptr &&
         dlsym(RTLD_DEFAULT, "__sanitizer_print_stack_trace") == nullptr;
}

}  // namespace

fs::path library_directory() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib";
}

std::set<std::string> installed_modules() {
  std::set<std::string> names;
  std::error_code is_missing;
  for (const fs::path& file : fs::directory_iterator(library_directory(), is_missing)) {
    const std::string stem = file.stem();
    if (stem.starts_with(kModulePrefix) && file.extension() == ".so")
      names.insert(stem.substr(kModulePrefix.size()));
  }
  return names;
}

std::string explain_missing_module(const std::string& name) {
  const auto* module = std::ranges::find(kModules, name, &Module::name);
  if (module == kModules.end()) {
    const std::set<std::string> installed = installed_modules();
    return fmt::format("there is no module '{}'; this install has {}", name,
                       installed.empty() ? "none" : fmt::to_string(fmt::join(installed, ", ")));
  }
  if (kIsForMusl && module->needs_glibc)
    return fmt::format("the module '{}' needs glibc, and this install is for musl", name);
  return fmt::format(
      "this install has no module '{}'; it takes a CMake build with EXTRAE_BUILD_MODULES=ON{}{}", name,
      module->needs.empty() ? "" : " and ", module->needs);
}

std::map<std::string, std::string> environment_for_libraries(const RunRequest& request) {
  std::map<std::string, std::string> environment{
      {"LD_LIBRARY_PATH", list_with("LD_LIBRARY_PATH", {library_directory()})}};
  if (std::ranges::count(request.modules, "openmp") > 0) {
    // Its libgomp.so.1 brings in LLVM's runtime, which has OMPT.
    environment["LD_LIBRARY_PATH"].insert(0, hidden_from_musl(library_directory() / "extrae-openmp") + ":");
  }
  std::vector<std::string> preloads;
  preloads.reserve(request.modules.size() + 1);
  for (const std::string& name : request.modules) preloads.push_back(module_to_preload(name));
  if (request.preloads) preloads.push_back(to_preload("runtime", "libextrae.so.1"));
  if (preloads.empty()) return environment;
  environment["LD_PRELOAD"] = list_with("LD_PRELOAD", preloads);
  // An allocator that the user preloads passes no call on, so this module must come before it.
  if (std::ranges::count(request.modules, "heap") > 0 && preloads_other_than_sanitizer())
    environment["LD_PRELOAD"].insert(0, module_to_preload("heap") + ":");
  // A program built with AddressSanitizer would refuse to start after another library.
  environment["ASAN_OPTIONS"] = list_with("ASAN_OPTIONS", {"verify_asan_link_order=0"});
  return environment;
}

}  // namespace extrae::cli
