#include "shared/symbols/elf_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <tuple>

namespace extrae::symbols {

bool operator<(const Symbol& left, const Symbol& right) {
  if (left.address != right.address) return left.address < right.address;
  const auto rank = [](const Symbol& symbol) {
    return std::tuple(symbol.size == 0, !symbol.is_global, std::strspn(symbol.name, "_"),
                      std::string_view(symbol.name));
  };
  return rank(left) < rank(right);
}

const Symbol* find_symbol(std::span<const Symbol> sorted, uint64_t address) {
  const auto after = std::ranges::upper_bound(sorted, address, {}, &Symbol::address);
  if (after == sorted.begin()) return nullptr;
  const Symbol& best = *std::ranges::lower_bound(sorted, (after - 1)->address, {}, &Symbol::address);
  return address - best.address < std::max<uint64_t>(best.size, 1) ? &best : nullptr;
}

// It calls the kernel directly, since a module may be tracing open and close.
ElfFile::ElfFile(const char* path) {
  struct stat status{};
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
  const auto file = static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC));
  if (file < 0) return;
  void* pages = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  syscall(SYS_close, file);
  if (pages == MAP_FAILED) return;
  bytes_ = {static_cast<std::byte*>(pages), static_cast<size_t>(status.st_size)};
  for (const Elf64_Ehdr& header : array_at<Elf64_Ehdr>(0, 1)) {
    if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64) return;
    sections_ = array_at<Elf64_Shdr>(header.e_shoff, header.e_shnum);
    section_of_names_ = header.e_shstrndx;
  }
  // ELF allows one of each. Thousands that share their bytes would multiply the symbols.
  for (const uint32_t type : {SHT_SYMTAB, SHT_DYNSYM}) {
    if (std::ranges::count(sections_, type, &Elf64_Shdr::sh_type) > 1) sections_ = {};
  }
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(bytes_.data(), bytes_.size());
}

std::span<const std::byte> ElfFile::content_of(const Elf64_Shdr& section) const {
  return array_at<std::byte>(section.sh_offset, section.sh_type == SHT_NOBITS ? 0 : section.sh_size);
}

const char* ElfFile::text_at(size_t section, size_t offset) const {
  if (section >= sections_.size()) return "";
  const std::span<const std::byte> texts = content_of(sections_[section]);
  if (offset >= texts.size() || texts.back() != std::byte{0}) return "";
  return reinterpret_cast<const char*>(texts.data() + offset);
}

std::span<const std::byte> ElfFile::section(std::string_view name) const {
  for (const Elf64_Shdr& section : sections_) {
    if (text_at(section_of_names_, section.sh_name) == name) return content_of(section);
  }
  return {};
}

uint64_t ElfFile::function_start(uint64_t address) const {
  // In the encodings that linkers use, .eh_frame_hdr is this and then pairs of offsets from its own address.
  struct Header {
    uint32_t form;
    int32_t frames;
    uint32_t count;
  };
  struct Entry {
    int32_t start;
    int32_t frame;
  };
  constexpr uint32_t kUsualForm = 0x3b031b01;
  for (const Elf64_Shdr& section : sections_) {
    if (text_at(section_of_names_, section.sh_name) != std::string_view(".eh_frame_hdr")) continue;
    const std::span<const Header> header = array_at<Header>(section.sh_offset, 1);
    if (section.sh_type == SHT_NOBITS || header.empty() || header[0].form != kUsualForm) break;
    const std::span<const Entry> entries =
        array_at<Entry>(section.sh_offset + sizeof(Header), header[0].count);
    const auto start_of = [&](const Entry& entry) { return section.sh_addr + entry.start; };
    const auto after = std::ranges::upper_bound(entries, address, {}, start_of);
    if (after != entries.begin()) return start_of(*(after - 1));
  }
  return 0;
}

format::BuildId ElfFile::build_id() const {
  format::BuildId id;
  for (const Elf64_Shdr& section : sections_) {
    if (section.sh_type == SHT_NOTE) id.find_in(content_of(section));
  }
  return id;
}

}  // namespace extrae::symbols
