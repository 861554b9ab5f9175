// What a loaded library imports and exports, according to its dynamic section.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

#include "shared/platform/iteration.h"

namespace extrae::modules {

struct Import {
  const char* name;
  void** address;  // where the loader keeps what the name is bound to
  bool is_weak;
};

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers
class DynamicSection {
 public:
  explicit DynamicSection(const dl_phdr_info& object) : bias_(object.dlpi_addr) {
    for (const Elf64_Phdr& segment : platform::segments_of(object)) {
      if (segment.p_type != PT_DYNAMIC) continue;
      const auto* first = reinterpret_cast<const Elf64_Dyn*>(bias_ + segment.p_vaddr);
      size_t count = 0;
      while (first[count].d_tag != DT_NULL) ++count;
      entries_ = {first, count};
    }
  }

  std::span<const Elf64_Dyn> entries() const { return entries_; }

  // The loader has added the bias already, except where the section is read-only.
  template <typename T>
  const T* table(int64_t tag) const {
    const uint64_t address = number(tag);
    return reinterpret_cast<const T*>(address < bias_ ? address + bias_ : address);
  }

  // Only the hash table gives their number.
  std::span<const Elf64_Sym> symbols() const {
    if (number(DT_GNU_HASH) == 0) return {table<Elf64_Sym>(DT_SYMTAB), table<uint32_t>(DT_HASH)[1]};
    const auto* header = table<uint32_t>(DT_GNU_HASH);
    const uint32_t first_hashed = header[1];
    const std::span buckets(header + 4 + size_t{2} * header[2], header[0]);
    const uint32_t* chains = buckets.data() + buckets.size();
    uint32_t last = std::ranges::max(buckets);
    if (last < first_hashed) return {table<Elf64_Sym>(DT_SYMTAB), first_hashed};
    while (chains[last - first_hashed] % 2 == 0) ++last;
    return {table<Elf64_Sym>(DT_SYMTAB), last + size_t{1}};
  }

  // Whether matches(Import) holds for any.
  template <typename Predicate>
  bool has_import(Predicate matches) const {
    const auto* first = table<Elf64_Sym>(DT_SYMTAB);
    const char* names = table<char>(DT_STRTAB);
    for (const auto& [start, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const Elf64_Rela& relocation :
           std::span(table<Elf64_Rela>(start), number(size) / sizeof(Elf64_Rela))) {
        const Elf64_Sym& symbol = first[ELF64_R_SYM(relocation.r_info)];
        if (&symbol == first || symbol.st_shndx != SHN_UNDEF) continue;
        if (matches(Import{names + symbol.st_name, reinterpret_cast<void**>(bias_ + relocation.r_offset),
                           ELF64_ST_BIND(symbol.st_info) == STB_WEAK}))
          return true;
      }
    }
    return false;
  }

 private:
  uint64_t number(int64_t tag) const {
    const auto found = std::ranges::find(entries_, tag, &Elf64_Dyn::d_tag);
    return found != entries_.end() ? found->d_un.d_val : 0;
  }

  uintptr_t bias_;
  std::span<const Elf64_Dyn> entries_;
};
// NOLINTEND(performance-no-int-to-ptr)

}  // namespace extrae::modules
