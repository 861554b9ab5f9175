// Paths and small file operations, without the heap. Those that return an int return an errno, or 0.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <span>
#include <string_view>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// The start of a small file, without a final newline; empty if it cannot be read.
std::string_view read_line(const char* path, std::span<char> buffer);

// `path` as seen from the directory `base`. False if that is too long.
bool resolve_path(std::string_view base, std::string_view path, Path& resolved);

// Splits `path` in place and restores it: a copy would not fit on a small signal stack.
int make_directories(Path& path);

// True where a store into reserved, mapped blocks cannot fail. On network and copy-on-write file systems
// it can, and the failure would be a SIGBUS in the host. overlayfs passes, since it hides what lies under it.
bool is_safe_to_map(const Path& directory);

// For an empty file in such a directory, which may be on overlayfs over btrfs. False if stores into a mapping
// of the file would still need new blocks.
bool switch_off_copy_on_write(int descriptor);

// As posix_fallocate, but EOPNOTSUPP where the file system only pretends, as ZFS does.
int reserve_blocks(int descriptor, uint64_t offset, size_t size);

// Adds one line to a file that other processes may be adding to. Needs a HostGuard.
int append_line(const Path& path, std::string_view text, std::string_view ending);

// Takes out ".", ".." and doubled or final slashes, without looking at the disk. A relative path stays.
void normalise(Path& path);

// If the path is a symbolic link, makes it the link's target.
void follow_link(Path& absolute_path, Path& scratch);

inline uint64_t modified_ns(const struct stat& status) {
  return status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace extrae::platform
