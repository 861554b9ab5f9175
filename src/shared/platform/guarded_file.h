// A file of ours inside a host that may close any descriptor and reuse its number. Each use checks that the
// descriptor is still this file, and opens it again if not. Methods return an errno, or 0, and need a
// HostGuard. Writes may come from several threads at once; create and close may not.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>

#include "shared/platform/fixed_text.h"

namespace extrae::platform {

// Returns the same open file under a number that hosts do not count on, or -1. Above all that is not 0 to 2,
// where the host's output would land in our file.
int move_out_of_the_way(int descriptor);

class GuardedFile {
 public:
  // Fails if the file exists.
  int create(TextParts path, mode_t mode);

  // Writes `head` then `body`. After a failure, whatever part reached the file has been zeroed.
  int write_at(uint64_t offset, std::span<const std::byte> head, std::span<const std::byte> body = {});

  // Gives the range real blocks, so that storing into it cannot find the disk full, and maps it shared.
  int reserve_and_map(uint64_t offset, size_t size, void*& mapping);

  // The same without a mapping. It does nothing where the file system cannot do that.
  int reserve(uint64_t offset, uint64_t size);
  // These give blocks back, where they can.
  void discard(uint64_t offset, uint64_t size);
  void truncate(uint64_t size);

  // Takes a lock that tells other processes that the file is in use. Its mappings keep the lock alive.
  void mark_in_use();
  // Closing is not enough where a fork on another thread has copied the descriptor.
  void mark_unused();

  int rename(const Path& path);
  // Goes on in a new file with the same content. No other thread may write meanwhile.
  int move_to_copy(TextParts path, mode_t mode);

  // Reports late write errors, and ENOENT if someone deleted the file.
  int close();
  void remove();

  const Path& path() const { return path_; }

 private:
  int usable_descriptor();
  bool refers_to_this_file(int descriptor) const;

  std::atomic<int> descriptor_{-1};  // orders nothing else
  dev_t device_ = 0;
  ino_t inode_ = 0;
  bool is_marked_in_use_ = false;
  Path path_;
};

}  // namespace extrae::platform
