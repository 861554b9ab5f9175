#include "host/modules/support/hiding.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <string_view>

#include "host/modules/support/c_library.h"
#include "host/modules/support/imports.h"
#include "host/modules/support/untraced.h"

namespace extrae::modules {
namespace {

using platform::search_objects;
using platform::segments_of;

// 0 if the address is in no library.
int protection_at(uintptr_t address, uintptr_t page_size) {
  return search_objects([=](const dl_phdr_info& library) {
    int protection = 0;
    for (const ElfW(Phdr) & segment : segments_of(library)) {
      const uintptr_t begin = library.dlpi_addr + segment.p_vaddr;
      const uintptr_t end = begin + segment.p_memsz;
      if (address < begin || address >= end) continue;
      // After relocating, the loader makes the whole pages of this segment read-only.
      if (segment.p_type == PT_GNU_RELRO && address < end - end % page_size) return PROT_READ;
      if (segment.p_type != PT_LOAD) continue;
      protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                   ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    }
    return protection;
  });
}

// Clears a word in a loaded library, also in a page that is read-only. False if the system forbids that.
bool clear_word(const void* word) {
  void* address = const_cast<void*>(word);
  const auto page_size = static_cast<uintptr_t>(getpagesize());
  const auto place = reinterpret_cast<uintptr_t>(address);
  void* page = static_cast<char*>(address) - place % page_size;
  const int protection = protection_at(place, page_size);
  if (protection == 0 || mprotect(page, page_size, protection | PROT_WRITE) != 0) return false;
  __atomic_store_n(static_cast<ElfW(Addr)*>(address), 0, __ATOMIC_RELAXED);
  mprotect(page, page_size, protection);
  return true;
}

std::optional<dl_phdr_info> find_own_library() {
  return search_objects([](const dl_phdr_info& library) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(&find_own_library) - library.dlpi_addr;
    const auto holds_it = [offset](const ElfW(Phdr) & segment) {
      return segment.p_type == PT_LOAD && offset - segment.p_vaddr < segment.p_memsz;
    };
    return std::ranges::any_of(segments_of(library), holds_it) ? std::optional(library) : std::nullopt;
  });
}

// Clears the weak references that the loader has bound to those addresses.
bool unbind(std::span<const uintptr_t> functions) {
  bool has_failed = false;
  const auto clear = [&](const Import& import) {
    if (import.is_weak && std::ranges::count(functions, reinterpret_cast<uintptr_t>(*import.address)) > 0)
      has_failed = !clear_word(static_cast<void*>(import.address)) || has_failed;
    return false;
  };
  search_objects([&](const dl_phdr_info& library) { return DynamicSection(library).has_import(clear); });
  return !has_failed;
}

}  // namespace

bool hide_functions(bool (*is_missing)(const char* name, void* context), void* context) {
  const std::optional<dl_phdr_info> own = find_own_library();
  if (!own) return false;
  const DynamicSection section(*own);
  const char* names = section.table<char>(DT_STRTAB);
  std::array<uintptr_t, 1024> hidden;
  size_t count = 0;
  bool has_failed = false;
  for (const Elf64_Sym& symbol : section.symbols()) {
    if (symbol.st_shndx == SHN_UNDEF || symbol.st_value == 0 || count == hidden.size() ||
        !is_missing(names + symbol.st_name, context))
      continue;
    hidden[count++] = own->dlpi_addr + symbol.st_value;
    // The loader passes over a symbol whose value is 0.
    has_failed = !clear_word(&symbol.st_value) || has_failed;
  }
  return count == 0 || (unbind({hidden.data(), count}) && !has_failed);
}

void hide_newer_functions(std::span<const char* const> names) {
  const int saved_errno = errno;
  const auto is_missing = [](const char* name, void* list) {
    const auto& newer = *static_cast<decltype(names)*>(list);
    return std::ranges::count(newer, std::string_view(name)) > 0 && find_next_definition(name) == nullptr;
  };
  call_untraced([&] {
    hide_functions(is_missing, &names);
    forget_loader_error();
  });
  errno = saved_errno;
}

}  // namespace extrae::modules
