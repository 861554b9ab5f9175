// The functions that the loaded libraries import, read from their dynamic sections.
#pragma once

#include <link.h>

#include <span>

namespace extrae::mpi {

inline std::span<const ElfW(Phdr)> segments_of(const dl_phdr_info& library) {
  return {library.dlpi_phdr, library.dlpi_phnum};
}

struct Import {
  const dl_phdr_info& library;
  const char* name;
  void** address;  // where the loader keeps what the name is bound to
  bool is_weak;
};

// `visit` is called under the loader's lock, so it must not call dlopen, dlsym or dladdr.
void for_each_import(void (*visit)(const Import& import, void* context), void* context);

// Stores a word in a loaded library, also in a page that is read-only. False if the system forbids that.
bool overwrite(const void* address, ElfW(Addr) word);

}  // namespace extrae::mpi
