#include "shared/platform/loaded_object.h"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstring>

#include "shared/platform/c_library.h"
#include "shared/platform/iteration.h"

namespace extrae::platform {

// glibc's dl_find_object, which older headers lack.
struct FoundObject {  // NOLINT(misc-use-internal-linkage): a function of the loader takes it
  uint64_t flags;
  uintptr_t begin;
  uintptr_t end;
  const link_map* map;
  std::array<uint64_t, 12> rest;
};
[[gnu::weak, gnu::visibility("default")]] int find_object(uintptr_t address,
                                                          FoundObject* result) __asm__("_dl_find_object");

namespace {

// NOLINTBEGIN(performance-no-int-to-ptr): the loader and the kernel give addresses as numbers
std::span<const ElfW(Phdr)> segments_of_program() {
  return {reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
}

std::span<const ElfW(Phdr)> segments_of(const FoundObject& found) {
  if (found.map->l_prev == nullptr && *found.map->l_name == '\0') return segments_of_program();
  constexpr size_t kSmallestPage = 4096;
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(found.begin);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_phoff + header.e_phnum * sizeof(ElfW(Phdr)) > kSmallestPage) {
    return {};
  }
  return {reinterpret_cast<const ElfW(Phdr)*>(found.begin + header.e_phoff), header.e_phnum};
}
// NOLINTEND(performance-no-int-to-ptr)

LoadedObject spanning(uintptr_t bias, const char* name, std::span<const ElfW(Phdr)> segments) {
  LoadedObject object{UINTPTR_MAX, 0, bias, name, segments};
  // The kernel maps the loader and keeps no gap between its segments free, so other mappings may lie there.
  const bool ends_at_gap = bias != 0 && bias == getauxval(AT_BASE);
  const auto page_size = static_cast<uintptr_t>(getpagesize());
  for (const ElfW(Phdr) & segment : segments) {
    if (segment.p_type != PT_LOAD) continue;
    if (ends_at_gap && object.end != 0 &&
        (bias + segment.p_vaddr) / page_size > (object.end - 1) / page_size + 1)
      break;
    object.begin = std::min(object.begin, bias + segment.p_vaddr);
    object.end = std::max(object.end, bias + segment.p_vaddr + segment.p_memsz);
  }
  return object;
}

std::optional<LoadedObject> search_all_objects(uintptr_t address) {
  return search_objects([address](const dl_phdr_info& info) {
    const LoadedObject object = spanning(info.dlpi_addr, name_of(info), platform::segments_of(info));
    return address >= object.begin && address < object.end ? std::optional(object) : std::nullopt;
  });
}

// False rather than a fault if another thread has unloaded it meanwhile.
template <typename T>
bool copy_safely(uintptr_t address, T& copy) {
  const iovec to{&copy, sizeof copy};
  const iovec from{reinterpret_cast<void*>(address), sizeof copy};  // NOLINT(performance-no-int-to-ptr)
  return syscall(SYS_process_vm_readv, syscall(SYS_gettid), &to, 1, &from, 1, 0) == sizeof copy;
}

// Whether a line of /proc/self/maps covers the address.
bool covers(std::string_view line, uintptr_t address) {
  const char* const stop = line.data() + line.size();
  uintptr_t begin = 0;
  uintptr_t end = 0;
  const char* dash = std::from_chars(line.data(), stop, begin, 16).ptr;
  if (dash != stop) std::from_chars(dash + 1, stop, end, 16);
  return address >= begin && address < end;
}

// Leaves that line in `line`. It calls the kernel directly, since a module may be tracing open and read.
bool find_mapping(uintptr_t address, Path& line) {
  const auto file = syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  std::array<char, 512> block;
  bool is_found = false;
  line.assign({});
  for (ssize_t size = 0; !is_found && (size = syscall(SYS_read, file, block.data(), block.size())) > 0;) {
    for (const char& letter : std::span(block.data(), size)) {
      if (letter != '\n') {
        line.append({std::string_view(&letter, 1)});
        continue;
      }
      is_found = covers(line, address);
      if (is_found) break;
      line.assign({});
    }
  }
  syscall(SYS_close, file);
  return is_found;
}

}  // namespace

std::optional<LoadedObject> find_loaded_object(uintptr_t address) {
  if (find_object == nullptr) return search_all_objects(address);
  FoundObject found;
  if (find_object(address, &found) != 0) return std::nullopt;
  const LoadedObject object = spanning(found.map->l_addr, found.map->l_name, segments_of(found));
  if (address >= object.begin && address < object.end) return object;
  return LoadedObject{found.begin, found.end, found.map->l_addr, found.map->l_name};
}

std::optional<LoadedObject> find_running_object(uintptr_t address) {
  return find_object != nullptr ? find_loaded_object(address) : search_link_maps(address);
}

// The list may change meanwhile, so it is read in copies. Only an object that holds the address is sure to
// stay.
std::optional<LoadedObject> search_link_maps(uintptr_t address) {
  constexpr size_t kMostObjects = 8192;
  const r_debug* const loader = loader_state();
  if (loader == nullptr || loader->r_map == nullptr) return std::nullopt;
  const link_map& first = *loader->r_map;
  const LoadedObject program = spanning(first.l_addr, "", segments_of_program());
  if (address >= program.begin && address < program.end) return program;

  link_map nearest{};
  link_map map = first;
  for (size_t count = 0; count < kMostObjects && copy_safely(reinterpret_cast<uintptr_t>(map.l_next), map);
       ++count) {
    if (map.l_addr <= address && map.l_addr > nearest.l_addr) nearest = map;
  }
  ElfW(Ehdr) header{};
  if (!copy_safely(nearest.l_addr, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
    return std::nullopt;
  const uintptr_t table = nearest.l_addr + header.e_phoff;
  ElfW(Phdr) segment{};
  for (size_t index = 0; index < header.e_phnum && copy_safely(table + index * sizeof segment, segment);
       ++index) {
    if (segment.p_type != PT_LOAD || address - nearest.l_addr - segment.p_vaddr >= segment.p_memsz) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
    const auto* segments = reinterpret_cast<const ElfW(Phdr)*>(table);
    return spanning(nearest.l_addr, nearest.l_name, {segments, header.e_phnum});
  }
  return std::nullopt;
}

// Whatever precedes the loader in its own list came with the program, so that part of the list never changes.
bool is_permanent(const LoadedObject& object) {
  if (*object.name == '\0' || !loader_unloads()) return true;
  const r_debug* const loader = loader_state();
  if (loader == nullptr || loader->r_ldbase == 0) return false;
  for (const link_map* map = loader->r_map; map != nullptr; map = map->l_next) {
    if (map->l_name == object.name) return true;
    if (map->l_addr == loader->r_ldbase) break;
  }
  return false;
}

void find_path(const LoadedObject& object, Path& path) {
  if (*object.name != '/' && find_mapping(object.begin, path)) {
    constexpr std::string_view kDeleted = " (deleted)";
    std::string_view line = path;
    if (line.ends_with(kDeleted)) line.remove_suffix(kDeleted.size());
    line.remove_prefix(std::min(line.find('/'), line.size()));
    if (!line.empty()) {
      path.assign({line});
      return;
    }
  }
  path.assign({*object.name != '\0' ? object.name : program_invocation_name});
}

}  // namespace extrae::platform
