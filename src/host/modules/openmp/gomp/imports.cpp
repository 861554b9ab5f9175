#include "host/modules/openmp/gomp/imports.h"

#include <link.h>

#include <cerrno>
#include <span>

#include "host/modules/openmp/gomp/entry_points.h"

namespace extrae::modules::gomp {
namespace {

// NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers
class DynamicSection {
 public:
  explicit DynamicSection(const dl_phdr_info& object) : bias_(object.dlpi_addr) {
    for (const Elf64_Phdr& segment : std::span(object.dlpi_phdr, object.dlpi_phnum)) {
      if (segment.p_type != PT_DYNAMIC) continue;
      const auto* first = reinterpret_cast<const Elf64_Dyn*>(bias_ + segment.p_vaddr);
      size_t count = 0;
      while (first[count].d_tag != DT_NULL) ++count;
      entries_ = {first, count};
    }
  }

  std::span<const Elf64_Dyn> entries() const { return entries_; }

  uint64_t number(int64_t tag) const {
    const auto found = std::ranges::find(entries_, tag, &Elf64_Dyn::d_tag);
    return found != entries_.end() ? found->d_un.d_val : 0;
  }

  // The loader has added the bias already, except where the section is read-only.
  template <typename T>
  const T* table(int64_t tag) const {
    const uint64_t address = number(tag);
    return reinterpret_cast<const T*>(address < bias_ ? address + bias_ : address);
  }

 private:
  uintptr_t bias_;
  std::span<const Elf64_Dyn> entries_;
};
// NOLINTEND(performance-no-int-to-ptr)

// Returns the first result of `look` that is not empty.
template <typename Look>
auto search_objects(Look look) {
  struct Search {
    Look& look;
    std::invoke_result_t<Look, const dl_phdr_info&> result{};
  } search{look};
  dl_iterate_phdr(
      [](dl_phdr_info* object, size_t /*size*/, void* state) {
        auto& [visit, result] = *static_cast<Search*>(state);
        result = visit(*object);
        return result ? 1 : 0;
      },
      &search);
  return search.result;
}

bool may_be_entry_point(std::string_view name) {
  return name.starts_with("GO") || name.starts_with("omp_") || name.starts_with("acc_");
}

}  // namespace

// It goes by the relocations, since nothing gives the size of the symbol table.
std::optional<Import> find_import(bool (*matches)(size_t entry)) {
  return search_objects([matches](const dl_phdr_info& object) -> std::optional<Import> {
    const DynamicSection section(object);
    const auto* symbols = section.table<Elf64_Sym>(DT_SYMTAB);
    const char* names = section.table<char>(DT_STRTAB);
    for (const auto& [start, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), std::pair(DT_RELA, DT_RELASZ)}) {
      for (const Elf64_Rela& relocation :
           std::span(section.table<Elf64_Rela>(start), section.number(size) / sizeof(Elf64_Rela))) {
        const Elf64_Sym& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
        if (symbol.st_shndx != SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) != STB_GLOBAL) continue;
        const std::string_view name = names + symbol.st_name;
        const size_t entry = may_be_entry_point(name) ? find_entry_point(name) : kEntryPoints.size();
        if (entry < kEntryPoints.size() && matches(entry))
          return Import{entry, *object.dlpi_name != '\0' ? object.dlpi_name : program_invocation_short_name};
      }
    }
    return std::nullopt;
  });
}

std::optional<User> find_user_of_libgomp() {
  return search_objects([](const dl_phdr_info& object) -> std::optional<User> {
    const DynamicSection section(object);
    for (const Elf64_Dyn& entry : section.entries()) {
      if (entry.d_tag != DT_NEEDED) continue;
      const char* file = section.table<char>(DT_STRTAB) + entry.d_un.d_val;
      if (std::string_view(file).starts_with("libgomp")) return User{&entry, file};
    }
    return std::nullopt;
  });
}

uint64_t count_loads() {
  return search_objects([](const dl_phdr_info& object) { return object.dlpi_adds; });
}

}  // namespace extrae::modules::gomp
