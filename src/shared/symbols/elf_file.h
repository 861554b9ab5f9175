// A mapped 64-bit ELF file, which may be malformed. It neither throws nor allocates, so the host can use it.
#pragma once

#include <elf.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "shared/format/build_id.h"

namespace extrae::symbols {

// Addresses are those of the file.
struct Symbol {
  uint64_t address;
  uint64_t size;
  const char* name;
  bool is_global;
};

// By address, and among the names of one function the best known first: malloc before __libc_malloc.
bool operator<(const Symbol& left, const Symbol& right);

// The symbol that holds the address, from a sorted list. Null if there is none.
const Symbol* find_symbol(std::span<const Symbol> sorted, uint64_t address);

class ElfFile {
 public:
  explicit ElfFile(const char* path);
  ~ElfFile();
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;

  bool is_valid() const { return !sections_.empty(); }
  format::BuildId build_id() const;
  // Empty if it is absent.
  std::span<const std::byte> section(std::string_view name) const;
  bool has_lines() const { return !section(".debug_line").empty() || !section(".zdebug_line").empty(); }

  // The last start of a function at or before the address, by the unwind tables, which stripping leaves. 0 if
  // they do not say.
  uint64_t function_start(uint64_t address) const;

  // These call visit(Symbol) for the static and the dynamic table.
  template <typename Visitor>
  void for_each_function(Visitor visit) const {
    for_each_symbol(STT_FUNC, visit);
  }
  template <typename Visitor>
  void for_each_variable(Visitor visit) const {
    for_each_symbol(STT_OBJECT, visit);
  }

 private:
  template <typename Visitor>
  void for_each_symbol(int type, Visitor visit) const {
    for (const Elf64_Shdr& table : sections_) {
      if (table.sh_type != SHT_SYMTAB && table.sh_type != SHT_DYNSYM) continue;
      for (const Elf64_Sym& symbol :
           array_at<Elf64_Sym>(table.sh_offset, table.sh_size / sizeof(Elf64_Sym))) {
        if (ELF64_ST_TYPE(symbol.st_info) != type || symbol.st_shndx == SHN_UNDEF) continue;
        const char* name = text_at(table.sh_link, symbol.st_name);
        if (*name != '\0')
          visit(Symbol{symbol.st_value, symbol.st_size, name, ELF64_ST_BIND(symbol.st_info) != STB_LOCAL});
      }
    }
  }

  // Empty unless it is all there.
  template <typename T>
  std::span<const T> array_at(uint64_t offset, uint64_t count) const {
    if (offset > bytes_.size() || offset % alignof(T) != 0 || count > (bytes_.size() - offset) / sizeof(T))
      return {};
    return {reinterpret_cast<const T*>(bytes_.data() + offset), count};
  }
  std::span<const std::byte> content_of(const Elf64_Shdr& section) const;
  const char* text_at(size_t section, size_t offset) const;

  std::span<std::byte> bytes_;
  std::span<const Elf64_Shdr> sections_;
  size_t section_of_names_ = 0;
};

}  // namespace extrae::symbols
