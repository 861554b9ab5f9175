// Why a command under `extrae run` recorded nothing.
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "shared/config/values.h"
#include "shared/symbols/elf_file.h"
#include "tools/extrae/libraries.h"

namespace extrae::cli {
namespace {

namespace fs = std::filesystem;

fs::path file_of_command(const std::string& name) {
  const char* search_path = secure_getenv("PATH");
  if (name.find('/') != std::string::npos || search_path == nullptr) return name;
  for (std::string_view directories = search_path; !directories.empty();) {
    fs::path file = fs::path(config::take_item(directories, ':')) / name;
    if (access(file.c_str(), X_OK) == 0) return file;
  }
  return name;
}

bool changes_identity(const fs::path& program) {
  struct stat file{};
  return stat(program.c_str(), &file) == 0 && (((file.st_mode & S_ISUID) != 0 && file.st_uid != getuid()) ||
                                               ((file.st_mode & S_ISGID) != 0 && file.st_gid != getgid()));
}

bool is_for_musl(const symbols::ElfFile& program) {
  const std::span<const std::byte> loader = program.section(".interp");
  const std::string_view path(reinterpret_cast<const char*>(loader.data()), loader.size());
  return path.find("ld-musl") != std::string_view::npos;
}

bool contains_libgomp(const symbols::ElfFile& program) {
  bool is_found = false;
  program.for_each_function([&](const symbols::Symbol& symbol) {
    is_found = is_found || std::string_view(symbol.name) == "GOMP_parallel";
  });
  return is_found;
}

}  // namespace

std::string why_nothing_was_recorded(const RunRequest& request) {
  const fs::path file = file_of_command(request.command.front());
  if (changes_identity(file))
    return "it is setuid or setgid, and such a program ignores our settings; run a copy without that bit";
  if (request.modules.empty() && !request.preloads)
    return "does it call the API? If not, use --with; if it only looks for it, --preload";
  const symbols::ElfFile program(file.c_str());
  if (program.is_valid() && program.section(".interp").empty())
    return "it is linked statically, so nothing can be preloaded into it; link it without -static";
  if (program.is_valid() && is_for_musl(program) != kIsForMusl) {
    return fmt::format("it is built for {0}, and this install for {1}; use an install for {0}",
                       kIsForMusl ? "glibc" : "musl", kIsForMusl ? "musl" : "glibc");
  }
  if (request.modules.empty()) return "does it call the API? If not, use --with";

  const auto has = [&](std::string_view name) { return std::ranges::count(request.modules, name) > 0; };
  if (has("openmp") && contains_libgomp(program))
    return "libgomp is linked statically into it; link it with -fopenmp and without libgomp.a";
  return fmt::format(
      "--with {} saw nothing to record{}{}{}", fmt::join(request.modules, ","),
      has("functions") ? "; only code from `extrae cc` or -finstrument-functions counts" : "",
      has("mpi") ? "; it cannot see the MPI calls of a library opened with RTLD_DEEPBIND, unless that is "
                   "linked with -Wl,--no-as-needed -lextrae-mpi, nor those through dlsym on a handle of "
                   "MPI's library"
                 : "",
      has("sampling") ? "; a sample takes a whole period of CPU time" : "");
}

}  // namespace extrae::cli
