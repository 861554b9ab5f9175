// Lists the directories of /proc whose entries are numbers, without the heap.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "shared/platform/text.h"

namespace extrae::platform {

// Calls is_done(number, descriptor of the directory) for each, until it returns true. False if they cannot be
// listed. It calls the kernel directly, since a module may be tracing open and close.
template <typename Visitor>
bool search_numbered_entries(const char* directory, Visitor is_done) {
  struct Entry {  // the kernel's linux_dirent64
    uint64_t inode;
    int64_t next;
    uint16_t size;
    uint8_t type;
    char name;
  };
  const auto list = syscall(SYS_openat, long{AT_FDCWD}, directory, long{O_RDONLY | O_DIRECTORY | O_CLOEXEC});
  if (list < 0) return false;
  alignas(Entry) std::array<char, 512> block{};
  bool has_ended = false;
  for (ssize_t size = 0;
       !has_ended && (size = syscall(SYS_getdents64, list, block.data(), block.size())) > 0;) {
    for (ssize_t offset = 0; !has_ended && offset < size;) {
      const char* entry = block.data() + offset;
      uint64_t number = 0;
      has_ended = parse_number(entry + offsetof(Entry, name), number) &&
                  is_done(static_cast<int>(number), static_cast<int>(list));
      offset += reinterpret_cast<const Entry*>(entry)->size;
    }
  }
  syscall(SYS_close, list);
  return true;
}

}  // namespace extrae::platform
