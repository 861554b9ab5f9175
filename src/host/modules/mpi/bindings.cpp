#include "host/modules/mpi/bindings.h"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdio>
#include <cstring>
#include <string_view>

#include "host/modules/mpi/imports.h"
#include "host/modules/mpi/symbols.h"
#include "host/modules/support/runtime.h"

namespace extrae::mpi {
namespace {

// One text with a NUL after each name, since a table of pointers would be relocated in every shell.
#define EXTRAE_MPI_SYMBOL(symbol, ...) #symbol "\0"
constexpr const char* kNames = EXTRAE_MPI_CALLS(EXTRAE_MPI_SYMBOLS);

const char* next_name(const char* name) { return name + std::strlen(name) + 1; }

// The Fortran routines are in other libraries, which may be loaded later.
bool is_of_c(std::string_view name) { return name.starts_with("MPI") || name.starts_with("PMPI"); }

bool is_exported(const char* wanted) {
  for (const char* name = kNames; *name != '\0'; name = next_name(name)) {
    if (std::strcmp(name, wanted) == 0) return true;
  }
  return false;
}

void* open_own_library() {
  Dl_info place{};
  dladdr(kNames, &place);
  return dlopen(place.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
}

// The loader passes over a symbol whose value is 0.
bool hide_symbol(void* function) {
  Dl_info place{};
  void* entry = nullptr;
  return dladdr1(function, &place, &entry, RTLD_DL_SYMENT) != 0 && entry != nullptr &&
         overwrite(&static_cast<const ElfW(Sym)*>(entry)->st_value, 0);
}

bool is_taken(void* own, void* mpi, const char* name) {
  const void* first = dlsym(RTLD_DEFAULT, name);
  return first != nullptr && first != dlsym(own, name) && first != dlsym(mpi, name);
}

// Goes by the file's name, since a handle must not be opened while the process exits.
bool is_part_of_mpi(std::string_view path) {
  path.remove_prefix(path.rfind('/') + 1);
  return std::ranges::any_of(std::array{"libmpi.", "libmpi_", "libmpich", "libmpifort"},
                             [path](const char* start) { return path.starts_with(start); });
}

// A null address is in any of MPI's libraries that is loaded.
bool is_in_mpi(void* address) {
  const auto visit = [](dl_phdr_info* library, size_t /*size*/, void* wanted) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(wanted) - library->dlpi_addr;
    const auto holds_it = [&](const ElfW(Phdr) & segment) {
      return wanted == nullptr || (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz);
    };
    return is_part_of_mpi(library->dlpi_name) && std::ranges::any_of(segments_of(*library), holds_it) ? 1 : 0;
  };
  return dl_iterate_phdr(visit, address) != 0;
}

}  // namespace

void hide_missing_functions(void* mpi) {
  struct Hidden {
    std::array<void*, 1024> functions;
    size_t count = 0;
    bool has_failed = false;
  } hidden;
  void* own = open_own_library();
  for (const char* name = kNames; *name != '\0' && hidden.count < hidden.functions.size();
       name = next_name(name)) {
    void* function = is_of_c(name) && dlsym(mpi, name) == nullptr ? dlsym(own, name) : nullptr;
    if (function == nullptr) continue;
    hidden.has_failed = !hide_symbol(function) || hidden.has_failed;
    hidden.functions[hidden.count++] = function;
  }
  if (hidden.count == 0) return;
  const auto unbind = [](const Import& import, void* context) {
    auto& [functions, count, has_failed] = *static_cast<Hidden*>(context);
    if (import.is_weak && is_of_c(import.name) &&
        std::count(functions.begin(), functions.begin() + count, *import.address) > 0)
      has_failed = !overwrite(static_cast<const void*>(import.address), 0) || has_failed;
  };
  for_each_import(unbind, &hidden);
  if (hidden.has_failed) {
    modules::runtime().warn(
        "the system forbids mprotect on a library, so a program that looks for a function that its MPI lacks "
        "will find the mpi module's, which fails");
  }
}

bool is_taken_by_tool(void* mpi, const char* name) { return is_taken(open_own_library(), mpi, name); }

bool is_any_taken_by_tool(void* mpi) {
  void* own = open_own_library();
  for (const char* name = kNames; *name != '\0'; name = next_name(name)) {
    if (*name != 'P' && dlsym(own, name) != nullptr && is_taken(own, mpi, name)) return true;
  }
  return false;
}

void warn_of_direct_calls() {
  if (!is_in_mpi(nullptr)) return;
  const auto check = [](const Import& import, void* found) {
    if (strncasecmp(import.name, "mpi", 3) == 0 && *import.address != nullptr && is_in_mpi(*import.address) &&
        !is_part_of_mpi(import.library.dlpi_name) && is_exported(import.name))
      *static_cast<const char**>(found) = import.library.dlpi_name;
  };
  const char* library = nullptr;
  for_each_import(check, static_cast<void*>(&library));
  std::array<char, PATH_MAX> line;
  if (library != nullptr &&
      std::snprintf(
          line.data(), line.size(),
          "the MPI calls of %s are not recorded: they are bound straight to MPI, as in a library "
          "opened with RTLD_DEEPBIND; link it with -Wl,--no-as-needed -lextrae-mpi ahead of MPI's libraries",
          *library != '\0' ? library : "the program") > 0)
    modules::runtime().warn(line.data());
}

}  // namespace extrae::mpi
