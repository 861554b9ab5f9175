#include "cli/libraries.h"

#include <dlfcn.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "io/file.h"
#include "io/text.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kModulePrefix = "libextrae-";

// Ours come last: a sanitizer's library must be the first, and on the path we only supply what is missing.
std::string list_with(const char* variable, const std::vector<std::string>& ours) {
  const char* value = secure_getenv(variable);
  const std::string_view theirs = io::trimmed(value != nullptr ? value : "");
  return fmt::format("{}{}{}", theirs, theirs.empty() ? "" : ":", fmt::join(ours, ":"));
}

std::string file_of_module(const std::string& name) {
  const std::set<std::string> installed = installed_modules();
  if (!installed.contains(name)) {
    throw UsageError(fmt::format("this install has no module '{}'; it has {}", name,
                                 installed.empty() ? "none" : fmt::format("{}", fmt::join(installed, ", "))));
  }
  return fmt::format("{}{}.so", kModulePrefix, name);
}

// The loader splits its list at blanks. It then finds the bare name on the library path.
std::string to_preload(const std::string& file) {
  const fs::path path = library_directory() / file;
  if (access(path.c_str(), R_OK) != 0) io::throw_system_error("cannot preload", path);
  return path.native().find(' ') == std::string::npos ? path.native() : file;
}

bool can_load(const fs::path& library) { return dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL) != nullptr; }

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

std::map<std::string, std::string> environment_for_libraries(const RunRequest& request) {
  std::map<std::string, std::string> environment{
      {"LD_LIBRARY_PATH", list_with("LD_LIBRARY_PATH", {library_directory()})}};
  if (std::ranges::count(request.modules, "openmp") > 0) {
    // Its libgomp.so.1 brings in LLVM's runtime, which has OMPT. Where that is missing, programs keep gcc's,
    // and the module says so.
    const fs::path folder = library_directory() / "extrae-openmp";
    if (can_load(folder / "libgomp.so.1")) environment["LD_LIBRARY_PATH"].insert(0, folder.native() + ":");
  }
  std::vector<std::string> preloads;
  preloads.reserve(request.modules.size() + 1);
  for (const std::string& name : request.modules) preloads.push_back(to_preload(file_of_module(name)));
  if (request.preloads) preloads.push_back(to_preload("libextrae.so.1"));
  if (preloads.empty()) return environment;
  environment["LD_PRELOAD"] = list_with("LD_PRELOAD", preloads);
  // A program built with AddressSanitizer would refuse to start after another library.
  environment["ASAN_OPTIONS"] = list_with("ASAN_OPTIONS", {"verify_asan_link_order=0"});
  return environment;
}

}  // namespace extrae::cli
