#include "host/modules/mpi/bindings.h"

#include <dlfcn.h>
#include <strings.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string_view>

#include "host/modules/mpi/symbols.h"
#include "host/modules/support/hiding.h"
#include "host/modules/support/imports.h"
#include "host/modules/support/runtime.h"

namespace extrae::mpi {
namespace {

using modules::DynamicSection;
using modules::Import;
using platform::search_objects;
using platform::segments_of;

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
  return search_objects([address](const dl_phdr_info& library) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(address) - library.dlpi_addr;
    const auto holds_it = [&](const ElfW(Phdr) & segment) {
      return address == nullptr || (segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz);
    };
    return is_part_of_mpi(library.dlpi_name) && std::ranges::any_of(segments_of(library), holds_it);
  });
}

}  // namespace

void hide_missing_functions(void* mpi) {
  const auto is_missing = [](const char* name, void* library) {
    return is_of_c(name) && dlsym(library, name) == nullptr;
  };
  if (!modules::hide_functions(is_missing, mpi)) {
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
  const auto is_direct = [](const Import& import) {
    return strncasecmp(import.name, "mpi", 3) == 0 && *import.address != nullptr &&
           is_in_mpi(*import.address) && is_exported(import.name);
  };
  const char* library = search_objects([&](const dl_phdr_info& each) {
    return !is_part_of_mpi(each.dlpi_name) && DynamicSection(each).has_import(is_direct)
               ? platform::name_of(each)
               : nullptr;
  });
  if (library == nullptr) return;
  modules::warn({"the MPI calls of ", *library != '\0' ? library : "the program",
                 " are not recorded: they are bound straight to MPI, as in a library opened with "
                 "RTLD_DEEPBIND; link it with -Wl,--no-as-needed -lextrae-mpi ahead of MPI's libraries"});
}

}  // namespace extrae::mpi
