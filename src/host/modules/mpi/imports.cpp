#include "host/modules/mpi/imports.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdint>

namespace extrae::mpi {
namespace {

template <typename Value>
Value* pointer_to(uintptr_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): ELF gives addresses as numbers
  return reinterpret_cast<Value*>(address);
}

// The standard entries of a dynamic section. Those that it lacks are 0.
class DynamicSection {
 public:
  explicit DynamicSection(const dl_phdr_info& library) : base_(library.dlpi_addr) {
    for (const ElfW(Phdr) & segment : segments_of(library)) {
      if (segment.p_type != PT_DYNAMIC) continue;
      for (auto* entry = pointer_to<const ElfW(Dyn)>(base_ + segment.p_vaddr); entry->d_tag != DT_NULL;
           ++entry) {
        if (entry->d_tag > 0 && entry->d_tag < DT_NUM) values_[entry->d_tag] = entry->d_un.d_val;
      }
    }
  }

  // The loader adds the base to these entries on some processors only.
  template <typename Value>
  const Value* table(int tag) const {
    return pointer_to<const Value>(values_[tag] < base_ ? base_ + values_[tag] : values_[tag]);
  }

  std::span<const ElfW(Rela)> relocations(int tag, int size_tag) const {
    return {table<ElfW(Rela)>(tag), values_[size_tag] / sizeof(ElfW(Rela))};
  }

 private:
  uintptr_t base_;
  std::array<uintptr_t, DT_NUM> values_{};
};

// Negative if the address is in no library.
int protection_at(uintptr_t address, uintptr_t page_size) {
  struct Search {
    uintptr_t address;
    uintptr_t page_size;
    int protection;
  } search{address, page_size, -1};
  const auto visit = [](dl_phdr_info* library, size_t /*size*/, void* context) {
    auto& wanted = *static_cast<Search*>(context);
    bool is_sealed = false;
    for (const ElfW(Phdr) & segment : segments_of(*library)) {
      const uintptr_t begin = library->dlpi_addr + segment.p_vaddr;
      const uintptr_t end = begin + segment.p_memsz;
      if (wanted.address < begin || wanted.address >= end) continue;
      // After relocating, the loader makes the whole pages of this segment read-only.
      if (segment.p_type == PT_GNU_RELRO) is_sealed = wanted.address < end - end % wanted.page_size;
      if (segment.p_type != PT_LOAD) continue;
      wanted.protection = PROT_READ | ((segment.p_flags & PF_W) != 0 ? PROT_WRITE : 0) |
                          ((segment.p_flags & PF_X) != 0 ? PROT_EXEC : 0);
    }
    if (is_sealed) wanted.protection = PROT_READ;
    return wanted.protection >= 0 ? 1 : 0;
  };
  dl_iterate_phdr(visit, &search);
  return search.protection;
}

}  // namespace

void for_each_import(void (*visit)(const Import& import, void* context), void* context) {
  struct Visitor {
    decltype(visit) function;
    void* context;
  } visitor{visit, context};
  const auto visit_library = [](dl_phdr_info* library, size_t /*size*/, void* state) {
    const auto& [function, own_context] = *static_cast<Visitor*>(state);
    const DynamicSection section(*library);
    for (const auto& table :
         {section.relocations(DT_RELA, DT_RELASZ), section.relocations(DT_JMPREL, DT_PLTRELSZ)}) {
      for (const ElfW(Rela) & relocation : table) {
        if (ELF64_R_SYM(relocation.r_info) == STN_UNDEF) continue;
        const ElfW(Sym)& symbol = section.table<ElfW(Sym)>(DT_SYMTAB)[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_shndx != SHN_UNDEF) continue;
        function({*library, section.table<char>(DT_STRTAB) + symbol.st_name,
                  pointer_to<void*>(library->dlpi_addr + relocation.r_offset),
                  ELF64_ST_BIND(symbol.st_info) == STB_WEAK},
                 own_context);
      }
    }
    return 0;
  };
  dl_iterate_phdr(visit_library, &visitor);
}

bool overwrite(const void* address, ElfW(Addr) word) {
  const auto page_size = static_cast<uintptr_t>(getpagesize());
  const auto place = reinterpret_cast<uintptr_t>(address);
  void* page = pointer_to<void>(place - place % page_size);
  const int protection = protection_at(place, page_size);
  if (protection < 0 || mprotect(page, page_size, protection | PROT_WRITE) != 0) return false;
  __atomic_store_n(pointer_to<ElfW(Addr)>(place), word, __ATOMIC_RELAXED);
  mprotect(page, page_size, protection);
  return true;
}

}  // namespace extrae::mpi
